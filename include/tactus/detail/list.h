/* Preprocessor lists: counting arguments and applying a macro to each. */
#ifndef TACTUS_DETAIL_LIST_H
#define TACTUS_DETAIL_LIST_H

#define TAC__PASTE(a, b) TAC__PASTE_(a, b)
#define TAC__PASTE_(a, b) a##b
#define TAC__UNWRAP(...) __VA_ARGS__
#define TAC__CALL(macro, ...) macro(__VA_ARGS__)
#define TAC__FIRST(...) TAC__FIRST_(__VA_ARGS__, ~)
#define TAC__FIRST_(first, ...) first
#define TAC__SECOND(...) TAC__SECOND_(__VA_ARGS__, ~)
#define TAC__SECOND_(first, second, ...) second

/* An item of a list is `name` or `(name, ...)`. Gives `prefix##NAME` or `prefix##TUPLE`. */
#define TAC__BY_FORM(prefix, item) TAC__PASTE(prefix, TAC__SECOND(TAC__TUPLE_PROBE item, NAME))
#define TAC__TUPLE_PROBE(...) ~, TUPLE

/* The name in an item of either form. */
#define TAC__ITEM_NAME(item) TAC__BY_FORM(TAC__ITEM_NAME_, item)(item)
#define TAC__ITEM_NAME_NAME(item) item
#define TAC__ITEM_NAME_TUPLE(item) TAC__FIRST item

/* Gives `prefix##ONE` or `prefix##MANY`, since C11 has no optional macro arguments. */
#define TAC__BY_ARITY(prefix, ...) TAC__PASTE(prefix, TAC__ARITY(__VA_ARGS__))

#define TAC__ARITY(...)                                                                            \
    TAC__PICK(__VA_ARGS__, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, \
              MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY,  \
              MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY, MANY,  \
              MANY, MANY, MANY, MANY, MANY, MANY, MANY, ONE, ~)
#define TAC__COUNT(...)                                                                            \
    TAC__PICK(__VA_ARGS__, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, \
              30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10,  \
              9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define TAC__PICK(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, \
                  a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34,  \
                  a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, picked,    \
                  ...)                                                                             \
    picked

/* Goes before the first use of a list, so that the first error is one that a person can read. */
#define TAC__REQUIRE_SHORT(...)                                                              \
    static_assert(                                                                           \
        TAC__SECOND(TAC__PASTE(TAC__IS_SHORT_, TAC__ITEM_NAME(TAC__ARITY(__VA_ARGS__))), 0), \
        "a list has at most 48 items: group some in an array, a struct or a submodel");
#define TAC__IS_SHORT_ONE ~, 1
#define TAC__IS_SHORT_MANY ~, 1

/* Expands `macro(context, item)` for each of 1 to 48 items. */
#define TAC__EACH(macro, context, ...) \
    TAC__PASTE(TAC__EACH_, TAC__COUNT(__VA_ARGS__))(macro, context, __VA_ARGS__)
#define TAC__EACH_1(m, c, x) m(c, x)
#define TAC__EACH_2(m, c, x, ...) m(c, x) TAC__EACH_1(m, c, __VA_ARGS__)
#define TAC__EACH_3(m, c, x, ...) m(c, x) TAC__EACH_2(m, c, __VA_ARGS__)
#define TAC__EACH_4(m, c, x, ...) m(c, x) TAC__EACH_3(m, c, __VA_ARGS__)
#define TAC__EACH_5(m, c, x, ...) m(c, x) TAC__EACH_4(m, c, __VA_ARGS__)
#define TAC__EACH_6(m, c, x, ...) m(c, x) TAC__EACH_5(m, c, __VA_ARGS__)
#define TAC__EACH_7(m, c, x, ...) m(c, x) TAC__EACH_6(m, c, __VA_ARGS__)
#define TAC__EACH_8(m, c, x, ...) m(c, x) TAC__EACH_7(m, c, __VA_ARGS__)
#define TAC__EACH_9(m, c, x, ...) m(c, x) TAC__EACH_8(m, c, __VA_ARGS__)
#define TAC__EACH_10(m, c, x, ...) m(c, x) TAC__EACH_9(m, c, __VA_ARGS__)
#define TAC__EACH_11(m, c, x, ...) m(c, x) TAC__EACH_10(m, c, __VA_ARGS__)
#define TAC__EACH_12(m, c, x, ...) m(c, x) TAC__EACH_11(m, c, __VA_ARGS__)
#define TAC__EACH_13(m, c, x, ...) m(c, x) TAC__EACH_12(m, c, __VA_ARGS__)
#define TAC__EACH_14(m, c, x, ...) m(c, x) TAC__EACH_13(m, c, __VA_ARGS__)
#define TAC__EACH_15(m, c, x, ...) m(c, x) TAC__EACH_14(m, c, __VA_ARGS__)
#define TAC__EACH_16(m, c, x, ...) m(c, x) TAC__EACH_15(m, c, __VA_ARGS__)
#define TAC__EACH_17(m, c, x, ...) m(c, x) TAC__EACH_16(m, c, __VA_ARGS__)
#define TAC__EACH_18(m, c, x, ...) m(c, x) TAC__EACH_17(m, c, __VA_ARGS__)
#define TAC__EACH_19(m, c, x, ...) m(c, x) TAC__EACH_18(m, c, __VA_ARGS__)
#define TAC__EACH_20(m, c, x, ...) m(c, x) TAC__EACH_19(m, c, __VA_ARGS__)
#define TAC__EACH_21(m, c, x, ...) m(c, x) TAC__EACH_20(m, c, __VA_ARGS__)
#define TAC__EACH_22(m, c, x, ...) m(c, x) TAC__EACH_21(m, c, __VA_ARGS__)
#define TAC__EACH_23(m, c, x, ...) m(c, x) TAC__EACH_22(m, c, __VA_ARGS__)
#define TAC__EACH_24(m, c, x, ...) m(c, x) TAC__EACH_23(m, c, __VA_ARGS__)
#define TAC__EACH_25(m, c, x, ...) m(c, x) TAC__EACH_24(m, c, __VA_ARGS__)
#define TAC__EACH_26(m, c, x, ...) m(c, x) TAC__EACH_25(m, c, __VA_ARGS__)
#define TAC__EACH_27(m, c, x, ...) m(c, x) TAC__EACH_26(m, c, __VA_ARGS__)
#define TAC__EACH_28(m, c, x, ...) m(c, x) TAC__EACH_27(m, c, __VA_ARGS__)
#define TAC__EACH_29(m, c, x, ...) m(c, x) TAC__EACH_28(m, c, __VA_ARGS__)
#define TAC__EACH_30(m, c, x, ...) m(c, x) TAC__EACH_29(m, c, __VA_ARGS__)
#define TAC__EACH_31(m, c, x, ...) m(c, x) TAC__EACH_30(m, c, __VA_ARGS__)
#define TAC__EACH_32(m, c, x, ...) m(c, x) TAC__EACH_31(m, c, __VA_ARGS__)
#define TAC__EACH_33(m, c, x, ...) m(c, x) TAC__EACH_32(m, c, __VA_ARGS__)
#define TAC__EACH_34(m, c, x, ...) m(c, x) TAC__EACH_33(m, c, __VA_ARGS__)
#define TAC__EACH_35(m, c, x, ...) m(c, x) TAC__EACH_34(m, c, __VA_ARGS__)
#define TAC__EACH_36(m, c, x, ...) m(c, x) TAC__EACH_35(m, c, __VA_ARGS__)
#define TAC__EACH_37(m, c, x, ...) m(c, x) TAC__EACH_36(m, c, __VA_ARGS__)
#define TAC__EACH_38(m, c, x, ...) m(c, x) TAC__EACH_37(m, c, __VA_ARGS__)
#define TAC__EACH_39(m, c, x, ...) m(c, x) TAC__EACH_38(m, c, __VA_ARGS__)
#define TAC__EACH_40(m, c, x, ...) m(c, x) TAC__EACH_39(m, c, __VA_ARGS__)
#define TAC__EACH_41(m, c, x, ...) m(c, x) TAC__EACH_40(m, c, __VA_ARGS__)
#define TAC__EACH_42(m, c, x, ...) m(c, x) TAC__EACH_41(m, c, __VA_ARGS__)
#define TAC__EACH_43(m, c, x, ...) m(c, x) TAC__EACH_42(m, c, __VA_ARGS__)
#define TAC__EACH_44(m, c, x, ...) m(c, x) TAC__EACH_43(m, c, __VA_ARGS__)
#define TAC__EACH_45(m, c, x, ...) m(c, x) TAC__EACH_44(m, c, __VA_ARGS__)
#define TAC__EACH_46(m, c, x, ...) m(c, x) TAC__EACH_45(m, c, __VA_ARGS__)
#define TAC__EACH_47(m, c, x, ...) m(c, x) TAC__EACH_46(m, c, __VA_ARGS__)
#define TAC__EACH_48(m, c, x, ...) m(c, x) TAC__EACH_47(m, c, __VA_ARGS__)

#endif
