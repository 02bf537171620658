/* How the executor sleeps, runs freely and is woken: src/realtime/inbox.c,
 * turn.c and wait.c, tac_halt(), and run_windows() in src/executor/run.c.
 *
 * No sleep has a timeout, no free run ends by itself, and a sender waits for each of its letters to
 * be taken. So a wake that is lost shows as an invalid end state. Each upper-case name that is
 * tested with #ifdef or #ifndef breaks the protocol in one way. */

#define SENDERS 2
#define LETTERS 2

mtype = { ATTENTIVE, ASLEEP, ENGROSSED };

bool locked, has_news, bell;
bool wants_halt, wants_pause, is_interrupted;
bool will_halt; /* how this run ends: by a halt, or else by the last injector's closing */
mtype attention = ATTENTIVE;
byte senders = SENDERS;
byte waiting[SENDERS], taken[SENDERS];

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

inline unlock_with_news() {
    if
    :: has_news -> rings = false
    :: else ->
        has_news = true;
        rings = (attention == ASLEEP);
        if
        :: attention == ENGROSSED ->
#ifdef PAUSE_BEFORE_INTERRUPT
            wants_pause = true; is_interrupted = true
#else
            is_interrupted = true; wants_pause = true
#endif
        :: else
        fi
    fi;
    unlock();
    if
    :: rings -> bell = true
    :: else
    fi
}

proctype sender(byte self) {
    bool rings;
    byte sent;
    do
    :: sent < LETTERS ->
        lock();
        waiting[self]++;
        sent++;
        unlock_with_news();
        taken[self] == sent
    :: else -> break
    od;
    if
    :: !will_halt -> lock(); senders--; unlock_with_news()
    :: else
    fi
}

/* A signal handler takes no lock. */
proctype halter() {
    taken[0] + taken[1] == SENDERS * LETTERS;
    wants_halt = true;
    wants_pause = true;
#ifndef SILENT_HALT
    bell = true
#endif
}

inline look_away(how) {
    lock();
#ifdef NO_LAST_LOOK
    is_quiet = true;
#else
    is_quiet = !has_news;
#endif
    attention = (is_quiet -> how : ATTENTIVE);
    unlock()
}

inline take() {
    lock();
    d_step {
        taken[0] = taken[0] + waiting[0];
        taken[1] = taken[1] + waiting[1];
        waiting[0] = 0;
        waiting[1] = 0
    };
    attention = ATTENTIVE;
    has_news = false;
    unlock()
}

inline run_freely() {
    look_away(ENGROSSED);
    if
    :: is_quiet ->
        do
        :: wants_pause ->
            wants_pause = false;
            if
            :: wants_halt || is_interrupted -> break
            :: else
            fi
        od;
        lock();
        attention = ATTENTIVE;
        is_interrupted = false;
        unlock()
    :: else
    fi
}

inline sleep() {
    look_away(ASLEEP);
    if
    :: is_quiet -> bell; bell = false
    :: else
    fi
}

proctype executor() {
    bool is_quiet, is_awaited;
    do
    :: wants_halt -> break
    :: else ->
        if
        :: has_news -> take()
        :: else
        fi;
        lock();
        is_awaited = (senders > 0 || waiting[0] + waiting[1] > 0);
        unlock();
        if
        :: !is_awaited -> break
        :: is_awaited -> sleep()
        :: is_awaited -> run_freely()
        fi
    od;
    assert(taken[0] == LETTERS && taken[1] == LETTERS)
}

init {
    atomic {
        if
        :: will_halt = true; run halter()
        :: skip
        fi;
        run sender(0);
        run sender(1);
        run executor()
    }
}
