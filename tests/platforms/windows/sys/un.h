/* Windows has the same under another name. */
#include <afunix.h>
