/* terminal COMMAND: runs a shell command on a new terminal, and prints what appears there. */
#include <err.h>
#include <pty.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char bytes[4096];
	int screen;

	if (argc != 2)
		errx(2, "usage: terminal COMMAND");
	pid_t child = forkpty(&screen, NULL, NULL, NULL);
	if (child < 0)
		err(1, "forkpty");
	if (child == 0) {
		execl("/bin/sh", "sh", "-c", argv[1], (char *)NULL);
		err(1, "sh");
	}
	for (ssize_t got; (got = read(screen, bytes, sizeof bytes)) > 0;)
		fwrite(bytes, 1, got, stdout);
	return 0;
}
