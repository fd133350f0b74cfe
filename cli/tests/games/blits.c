/* A game that composes on the CPU. It takes how it shows its picture, and where its hero stands. */

#include <stdlib.h>
#include <string.h>

#include "../../../game/sdl.h"

#ifdef SDL3
#define CREATE_SURFACE(w, h) SDL_CreateSurface(w, h, SDL_PIXELFORMAT_XRGB8888)
#define CREATE_WINDOW(w, h) SDL_CreateWindow("", w, h, 0)
#define FILL SDL_FillSurfaceRect
#define STRETCH(from, to, dst) SDL_BlitSurfaceScaled(from, NULL, to, dst, SDL_SCALEMODE_NEAREST)
#define SHOW(renderer, texture) SDL_RenderTexture(renderer, texture, NULL, NULL)
#else
#define CREATE_SURFACE(w, h) SDL_CreateRGBSurfaceWithFormat(0, w, h, 32, SDL_PIXELFORMAT_RGB888)
#define CREATE_WINDOW(w, h) SDL_CreateWindow("", 0, 0, w, h, 0)
#define FILL SDL_FillRect
#define STRETCH(from, to, dst) SDL_BlitScaled(from, NULL, to, dst)
#define SHOW(renderer, texture) SDL_RenderCopy(renderer, texture, NULL, NULL)
#endif

enum { WIDTH = 64, HEIGHT = 48 };

static void compose(SDL_Surface *screen, SDL_Surface *hero, int x, int tick) {
    SDL_Surface *panel = CREATE_SURFACE(16, 16);
    FILL(screen, NULL, 0x203080);
    FILL(screen, &(SDL_Rect){0, 40, WIDTH, 8}, 0x40a020);
    ((Uint32 *)screen->pixels)[WIDTH + tick] = 0xffffff;
    SDL_BlitSurface(hero, NULL, screen, &(SDL_Rect){x + tick, 36, 0, 0});
    SDL_BlitSurface(hero, &(SDL_Rect){-2, 2, 6, 20}, panel, NULL);
    SDL_SetSurfaceBlendMode(panel, SDL_BLENDMODE_BLEND);
    SDL_SetSurfaceAlphaMod(panel, (Uint8)(40 * tick));
    SDL_BlitSurface(panel, NULL, screen, &(SDL_Rect){-3, 4, 0, 0});
    STRETCH(hero, screen, (&(SDL_Rect){30, 4, 21, 13}));
#ifdef SDL3
    SDL_DestroySurface(panel);
#else
    SDL_FreeSurface(panel);
#endif
}

int main(int count, char **arguments) {
    if (count != 3) {
        return 1;
    }
    const int is_textured = !strcmp(arguments[1], "texture");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer *renderer = is_textured ? open_window("", WIDTH, HEIGHT) : NULL;
    SDL_Window *window = is_textured ? NULL : CREATE_WINDOW(WIDTH, HEIGHT);
    SDL_Texture *texture =
        is_textured ? SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING, WIDTH, HEIGHT) : NULL;
    SDL_Surface *screen = is_textured ? CREATE_SURFACE(WIDTH, HEIGHT) : SDL_GetWindowSurface(window);
    SDL_Surface *hero = SDL_LoadBMP("hero.bmp");
    for (int tick = 0;; tick++) {
        compose(screen, hero, atoi(arguments[2]), tick);
        if (is_textured) {
            SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_NONE);
            SDL_UpdateTexture(texture, NULL, screen->pixels, screen->pitch);
            SHOW(renderer, texture);
            SDL_RenderPresent(renderer);
        } else if (tick > 0 && !strcmp(arguments[1], "dirty")) {
            SDL_UpdateWindowSurfaceRects(window, &(SDL_Rect){0, 0, 3, 2}, 1);
        } else {
            SDL_UpdateWindowSurface(window);
        }
    }
}
