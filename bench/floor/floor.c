/*
 * The least that any server can spend on the greeting: one read and one write for each request, on one thread.
 * It parses nothing, and takes each read for one whole request. Only the count in the reply changes.
 *
 * Usage: floor PORT
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_EVENTS = 256 };

static int check(int result, const char *call) {
    if (result < 0) {
        perror(call);
        exit(1);
    }
    return result;
}

static void watch(int poller, int socket) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = socket};
    check(epoll_ctl(poller, EPOLL_CTL_ADD, socket, &event), "epoll_ctl");
}

static void greet(int socket) {
    static long count;
    char request[4096], body[64], reply[256];
    if (recv(socket, request, sizeof request, 0) <= 0) {
        close(socket);
        return;
    }
    int body_size = snprintf(body, sizeof body, "{\"id\":%ld,\"content\":\"Hello, Ada!\"}", ++count);
    int size = snprintf(reply, sizeof reply,
                        "HTTP/1.1 200 OK\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\n"
                        "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
                        body_size, body);
    if (send(socket, reply, size, MSG_NOSIGNAL) != size) {
        close(socket);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: floor PORT\n", stderr);
        return 2;
    }
    int on = 1;
    int listener = check(socket(AF_INET, SOCK_STREAM, 0), "socket");
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    /* Accepted sockets inherit this. */
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(atoi(argv[1])), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    check(bind(listener, (struct sockaddr *)&address, sizeof address), "bind");
    check(listen(listener, SOMAXCONN), "listen");
    int poller = check(epoll_create1(0), "epoll_create1");
    watch(poller, listener);

    for (;;) {
        struct epoll_event events[MAX_EVENTS];
        int ready = epoll_wait(poller, events, MAX_EVENTS, -1);
        check(ready < 0 && errno == EINTR ? 0 : ready, "epoll_wait");
        for (int i = 0; i < ready; i++) {
            if (events[i].data.fd == listener) {
                watch(poller, check(accept(listener, NULL, NULL), "accept"));
            } else {
                greet(events[i].data.fd);
            }
        }
    }
}
