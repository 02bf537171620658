#include "os/process.h"

#include "os/libc.h"
#include "os/windows/system.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* libuv's names for Ctrl-C, Ctrl-Break and the closing of the console. */
static const int numbers[] = {SIGINT, SIGBREAK, SIGHUP};

static UINT borrowed_code_page;
static DWORD borrowed_mode;

bool tac__stop_signals_start(tac__stop_signals *signals, uv_loop_t *loop, uv_signal_cb callback) {
    for (size_t i = 0; i < ARRAYSIZE(numbers); i++) {
        uv_signal_t *handle = &signals->handles[i];
        if (uv_signal_init(loop, handle) || uv_signal_start(handle, callback, numbers[i]))
            return false;
        uv_unref((uv_handle_t *)handle);
    }
    return true;
}

void tac__stop_signals_stop(tac__stop_signals *signals) {
    for (size_t i = 0; i < ARRAYSIZE(numbers); i++)
        uv_signal_stop(&signals->handles[i]);
}

/* No write raises a signal here. But the console must be told that text is UTF-8, and that the
 * line of progress has escape sequences. */
void tac__signals_borrow(void) {
    borrowed_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(errors, &borrowed_mode))
        SetConsoleMode(errors, borrowed_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void tac__signals_return(void) {
    fflush(NULL);
    SetConsoleOutputCP(borrowed_code_page);
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), borrowed_mode);
}

/* Ctrl-C runs on a thread of its own. */
void tac__signals_block(void) {}

/* The C library never gives the numbers of the standard streams to other files. */
void tac__standard_streams_reserve(void) {}

int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands,
                   int *startup);

static char *narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *made = malloc((size_t)size);
    if (made)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, made, size, NULL, NULL);
    return made;
}

/* The C library has passed them through the user's code page, which lacks most characters. */
void tac__arguments_to_utf8(int argc, char **argv) {
    fflush(NULL);
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    int count = 0;
    wchar_t **wide;
    if (__wgetmainargs(&count, &wide, &(wchar_t **){0}, 0, &(int){0}) || count != __argc)
        return;
    for (int i = argc - 1, original = count - 1; i >= 0; i--) {
        int found = original;
        while (found >= 0 && strcmp(argv[i], __argv[found]) != 0)
            found--;
        char *text = found < 0 ? NULL : narrow(wide[found]);
        char *suffix = text && found == 0 ? strrchr(text, '.') : NULL;
        if (suffix && _stricmp(suffix, ".exe") == 0) /* a program goes by its plain name */
            *suffix = '\0';
        if (text) {
            argv[i] = text;
            original = found - 1;
        }
    }
}

static bool identify(HANDLE file, BY_HANDLE_FILE_INFORMATION *id) {
    return GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, id);
}

bool tac__names_standard_output(const char *path) {
    BY_HANDLE_FILE_INFORMATION named;
    BY_HANDLE_FILE_INFORMATION output;
    if (tac__standard_stream_named(path) == _fileno(stdout))
        return true;
    if (!identify(uv_get_osfhandle(_fileno(stdout)), &output))
        return false;
    HANDLE file = CreateFileW(tac__widen(path).text, 0, 0, NULL, OPEN_EXISTING, 0, NULL);
    bool is_same = identify(file, &named) &&
                   named.dwVolumeSerialNumber == output.dwVolumeSerialNumber &&
                   named.nFileIndexHigh == output.nFileIndexHigh &&
                   named.nFileIndexLow == output.nFileIndexLow;
    CloseHandle(file);
    return is_same;
}

FILE *tac__standard_output_set_aside(void) {
    fflush(stdout);
    FILE *stream = tac__fopen("/dev/stdout", true);
    if (stream)
        _dup2(_fileno(stderr), _fileno(stdout));
    return stream;
}

void tac__standard_output_put_back(FILE *stream) {
    fflush(stdout);
    _dup2(_fileno(stream), _fileno(stdout));
    fclose(stream);
}

bool tac__is_in_background(void) {
    return false;
}

void tac__break_into_debugger(void) {
    if (IsDebuggerPresent())
        DebugBreak();
}
