# Shows Doxygen the list of statuses as the documented enumeration that it stands for.
/^#define TAC_STATUS_MAP/s/\\$//
/^ *X\(/{
    s|X\((\w+), (-?[0-9]+), "(.*)"\).*|\1 = \2, /**< \u\3. */|
    H
    d
}
/^typedef enum tac_status/{
    g
    s/.*/typedef enum tac_status {&\n} tac_status;/
}
