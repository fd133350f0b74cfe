/* The few calls that differ between SDL2 and SDL3, under SDL3's names. Define SDL3 to use SDL3. */
#ifndef GAME_SDL_H
#define GAME_SDL_H

#include <stdbool.h>

#ifdef SDL3

#include <SDL3/SDL.h>

static inline SDL_Renderer *open_window(const char *title, int width, int height) {
    SDL_Window *opened = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_CreateWindowAndRenderer(title, width, height, 0, &opened, &renderer);
    SDL_SetRenderVSync(renderer, 1);
    return renderer;
}

static inline SDL_Scancode key_of(const SDL_Event *event) { return event->key.scancode; }

#else

#include <SDL2/SDL.h>

#define SDL_EVENT_QUIT SDL_QUIT
#define SDL_EVENT_KEY_DOWN SDL_KEYDOWN
#define SDL_EVENT_TEXT_INPUT SDL_TEXTINPUT
#define SDL_EVENT_MOUSE_BUTTON_DOWN SDL_MOUSEBUTTONDOWN
#define SDL_EVENT_MOUSE_WHEEL SDL_MOUSEWHEEL
#define SDL_SCALEMODE_NEAREST SDL_ScaleModeNearest
#define SDL_DestroySurface SDL_FreeSurface
#define SDL_RenderFillRect SDL_RenderFillRectF
#define SDL_RenderRect SDL_RenderDrawRectF
#define SDL_RenderLines SDL_RenderDrawLinesF
#define SDL_RenderPoint SDL_RenderDrawPointF
#define SDL_SetRenderClipRect SDL_RenderSetClipRect
#define SDL_SetRenderViewport SDL_RenderSetViewport
#define SDL_SetRenderScale SDL_RenderSetScale

static inline SDL_Renderer *open_window(const char *title, int width, int height) {
    const int anywhere = SDL_WINDOWPOS_UNDEFINED;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *opened = SDL_CreateWindow(title, anywhere, anywhere, width, height, 0);
    return SDL_CreateRenderer(opened, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
}

static inline SDL_Scancode key_of(const SDL_Event *event) { return event->key.keysym.scancode; }

static inline void SDL_RenderTextureRotated(SDL_Renderer *renderer, SDL_Texture *texture,
                                            const SDL_FRect *src, const SDL_FRect *dst, double angle,
                                            const SDL_FPoint *center, SDL_RendererFlip flip) {
    SDL_Rect whole = {0};
    if (src) {
        whole = (SDL_Rect){(int)src->x, (int)src->y, (int)src->w, (int)src->h};
    }
    SDL_RenderCopyExF(renderer, texture, src ? &whole : NULL, dst, angle, center, flip);
}

static inline void SDL_RenderTexture(SDL_Renderer *renderer, SDL_Texture *texture,
                                     const SDL_FRect *src, const SDL_FRect *dst) {
    SDL_RenderTextureRotated(renderer, texture, src, dst, 0, NULL, SDL_FLIP_NONE);
}

#endif
#endif
