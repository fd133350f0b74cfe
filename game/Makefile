# `make` builds the game against SDL2, with SDL2_image and SDL2_ttf.
# `make fox3` builds it against SDL 3.4 or later. Each finds its SDL with pkg-config.

CFLAGS = -std=c11 -O1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror

fox: fox.c sdl.h
	$(CC) $(CFLAGS) -o $@ fox.c `pkg-config --cflags --libs SDL2_image SDL2_ttf`

fox3: fox.c sdl.h
	$(CC) $(CFLAGS) -DSDL3 -o $@ fox.c `pkg-config --cflags --libs sdl3`
