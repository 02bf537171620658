/* What `vehicle --test` runs. It is the end of main.c. */

static Motion motion_of(tac_sim *sim) {
    return Motor_sample(tac_find(sim, Motor, "motor"));
}

TAC_TEST(Vehicle, follows_the_demand_up_to_the_end_stop) {
    tac_run_until(sim, TAC_MS(500));
    TAC_EXPECT_NEAR(motion_of(sim).angle, 0.25, 1e-3);
    tac_run_until(sim, TAC_SECONDS(3));
    TAC_EXPECT_NEAR(motion_of(sim).angle, 0.6, 1e-6);
    tac_run_until(sim, TAC_MS(4900));
    TAC_EXPECT_NEAR(motion_of(sim).angle, 0, 1e-3);
}

TAC_TEST(Vehicle, does_not_overheat_against_the_stop) {
    tac_add_fault(sim, "override supervisor.command value.data[0]=255");
    tac_run_until(sim, TAC_SECONDS(10));
    TAC_EXPECT(motion_of(sim).celsius > 60 && motion_of(sim).celsius < 80);
}

TAC_TEST(Vehicle, stops_safely_when_commands_are_lost) {
    TAC_FIFO(bool) stopped;
    tac_watch_path(sim, "supervisor.stopped[0]", &stopped);
    tac_add_fault(sim, "drop can.receive[0] if.id=0x100 from=300ms until=400ms");
    tac_add_fault(sim, "drop can.receive[1] if.id=0x100 from=1050ms");
    TAC_EXPECT_EQUAL(tac_await(&stopped, NULL, TAC_SECONDS(1)), TAC_OK);
    TAC_EXPECT(tac_now(sim) > TAC_MS(340) && tac_now(sim) < TAC_MS(360));
    TAC_EXPECT(!tac_find(sim, Supervisor, "supervisor")->stopped[1].value);
    tac_run_until(sim, TAC_MS(1050));
    TAC_EXPECT(motion_of(sim).speed < -1); /* on one winding */
    tac_run_until(sim, TAC_SECONDS(3));
    TAC_EXPECT_NEAR(motion_of(sim).speed, 0, 1e-6);
    TAC_EXPECT_NEAR(motion_of(sim).a, 0, 1e-6);
}

TAC_TEST(Vehicle, obeys_its_console) {
    tac_uart *uart = tac_find(sim, tac_uart, "uart[0]");
    tac_uart *terminal = tac_add(sim, tac_uart, "terminal");
    tac_connect(&terminal->tx, &uart->rx);
    tac_connect(&uart->tx, &terminal->rx);
    TAC_FIFO(uint8_t) screen;
    tac_watch(&terminal->received, &screen);
    tac_schedule(&terminal->write, tac_at(0), tac_bytes_printf(sim, "Stop\r\n"));
    for (const char *expected = "stopped at 0.00 rad, 20 C\r\n"; *expected; expected++) {
        uint8_t shown = 0;
        TAC_EXPECT_EQUAL(tac_await(&screen, &shown, TAC_MS(5)), TAC_OK);
        TAC_EXPECT_EQUAL(shown, *expected);
    }
}
