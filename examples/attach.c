/* Starts kibitzer as a child process and has it play Filler against itself.
 *
 * To need no library, this finds its few fields by searching the text. A real GUI should use a JSON parser.
 */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static FILE *requests, *replies;

static void fail(const char *why) {
    fprintf(stderr, "attach: %s\n", why);
    exit(1);
}

static void start_daemon(void) {
    int in[2], out[2];
    if (pipe(in) || pipe(out)) fail("cannot make pipes");
    pid_t child = fork();
    if (child < 0) fail("cannot fork");
    if (child == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        close(in[1]);
        close(out[0]);
        execlp("kibitzer", "kibitzer", (char *)NULL);
        fail("kibitzer is not on the PATH");
    }
    close(in[0]);
    close(out[1]);
    signal(SIGPIPE, SIG_IGN); /* A dead daemon then shows as the end of its output. */
    requests = fdopen(in[1], "w");
    replies = fdopen(out[0], "r");
}

/* Sends a request and returns its answer, which is valid until the next call. */
static const char *call(const char *method, const char *params) {
    static int id;
    static char *line;
    static size_t capacity;
    fprintf(requests, "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":%s}\n", ++id, method, params);
    fflush(requests);
    while (getline(&line, &capacity, replies) > 0) {
        if (strstr(line, "\"error\":")) fail(line);
        if (strstr(line, "\"result\":")) return line;
        /* Anything else is a notification, such as the `info` of a running search. */
    }
    fail("the daemon has gone away");
    return NULL;
}

/* The text that follows a key. */
static const char *after(const char *message, const char *key) {
    const char *found = strstr(message, key);
    if (!found) fail(message);
    return found + strlen(key);
}

int main(void) {
    start_daemon();
    const char *state = call("setPosition", "{\"game\":\"fill\",\"rules\":{\"preset\":\"filler\"}}");
    while (!strstr(state, "\"over\":true")) {
        char color = *after(call("analyse", "{\"timeMs\":20}"), "\"bestMove\":\"");
        char params[32];
        snprintf(params, sizeof params, "{\"move\":\"%c\"}", color);
        state = call("play", params);
        printf("%c ", color);
    }
    int first, second;
    if (sscanf(after(state, "\"scores\":"), "[%d,%d]", &first, &second) != 2) fail(state);
    printf("\nfinal score %d : %d\n", first, second);

    fclose(requests); /* The daemon exits at the end of its input. */
    wait(NULL);
    return 0;
}
