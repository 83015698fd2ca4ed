// Open MPI listens on all addresses, whatever it is told. With this in LD_PRELOAD, that means loopback only.
#define _GNU_SOURCE
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, __CONST_SOCKADDR_ARG given, socklen_t length) {
    const struct sockaddr *address = given.__sockaddr__;
    if (address->sa_family == AF_INET && length >= sizeof(struct sockaddr_in)) {
        struct sockaddr_in v4 = *given.__sockaddr_in__;
        if (v4.sin_addr.s_addr == htonl(INADDR_ANY)) v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        return syscall(SYS_bind, fd, &v4, sizeof v4);
    }
    if (address->sa_family == AF_INET6 && length >= sizeof(struct sockaddr_in6)) {
        struct sockaddr_in6 v6 = *given.__sockaddr_in6__;
        if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr)) v6.sin6_addr = in6addr_loopback;
        return syscall(SYS_bind, fd, &v6, sizeof v6);
    }
    return syscall(SYS_bind, fd, address, length);
}
