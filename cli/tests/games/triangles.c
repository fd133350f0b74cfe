/* Draws that a plain quad cannot say, one a tick, with a strip of a red texel and a green one. */

#include "../../../game/sdl.h"

#ifdef SDL3
#define COLOR(r, g, b) {r, g, b, 1}
#define CREATE_SURFACE(w, h) SDL_CreateSurface(w, h, SDL_PIXELFORMAT_XRGB8888)
#else
#define COLOR(r, g, b) {255 * r, 255 * g, 255 * b, 255}
#define CREATE_SURFACE(w, h) SDL_CreateRGBSurfaceWithFormat(0, w, h, 32, SDL_PIXELFORMAT_RGB888)
#define SDL_SCALEMODE_LINEAR SDL_ScaleModeLinear
#endif

static void draw(SDL_Renderer *renderer, SDL_Texture *strip, int tick) {
    static const int halves[] = {0, 1, 2, 2, 3, 0};
    SDL_Vertex corners[] = {{{0, 0}, COLOR(1, 0, 0), {0, 0}}, {{32, 0}, COLOR(0, 0, 1), {1, 0}},
                            {{32, 16}, COLOR(0, 0, 1), {1, 1}}, {{0, 16}, COLOR(1, 0, 0), {0, 1}}};
    SDL_SetTextureScaleMode(strip, tick == 0 ? SDL_SCALEMODE_LINEAR : SDL_SCALEMODE_NEAREST);
    if (tick == 1) {
        SDL_RenderGeometry(renderer, NULL, corners, 4, halves, 6);
    } else if (tick == 2) {
        const SDL_BlendFactor one = SDL_BLENDFACTOR_ONE;
        SDL_SetRenderDrawBlendMode(renderer, SDL_ComposeCustomBlendMode(one, one, SDL_BLENDOPERATION_REV_SUBTRACT, one, one, SDL_BLENDOPERATION_ADD));
        SDL_SetRenderDrawColor(renderer, 9, 9, 60, 255);
        SDL_RenderFillRect(renderer, NULL);
    } else if (tick == 3) {
        SDL_Texture *clear = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, 1, 1);
        SDL_Texture *target = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_XRGB8888, SDL_TEXTUREACCESS_TARGET, 1, 1);
        SDL_UpdateTexture(clear, NULL, &(Uint32){0xff0000}, 4);
        SDL_SetTextureBlendMode(clear, SDL_BLENDMODE_NONE);
        SDL_SetRenderTarget(renderer, target);
        SDL_RenderTexture(renderer, clear, NULL, NULL);
        SDL_SetRenderTarget(renderer, NULL);
        SDL_SetTextureBlendMode(target, SDL_BLENDMODE_BLEND);
        SDL_SetTextureAlphaMod(target, 204);
        SDL_RenderTexture(renderer, target, NULL, NULL);
    } else if (tick == 4) {
        SDL_SetRenderScale(renderer, 8, 8);
        SDL_RenderTextureRotated(renderer, strip, NULL, &(SDL_FRect){0.5f, 0, 2, 1}, 0, NULL, SDL_FLIP_HORIZONTAL);
        SDL_SetRenderScale(renderer, 1, 1);
    } else {
        if (tick == 5) {
            corners[0].color = corners[3].color = corners[1].color;
            SDL_RenderGeometry(renderer, strip, corners, 4, halves, 6);
        }
        SDL_RenderTexture(renderer, strip, NULL, NULL);
    }
}

int main(void) {
    SDL_Renderer *renderer = open_window("", 32, 16);
    SDL_Surface *surface = CREATE_SURFACE(2, 1);
    SDL_memcpy(surface->pixels, (Uint32[]){0xff0000, 0x00ff00}, 2 * sizeof(Uint32));
    SDL_SaveBMP(surface, "strip.bmp");
    SDL_Texture *strip = SDL_CreateTextureFromSurface(renderer, SDL_LoadBMP("strip.bmp"));
    for (int tick = 0;; tick++) {
        SDL_SetRenderDrawColor(renderer, 0, 0, 100, 255);
        SDL_RenderClear(renderer);
        draw(renderer, strip, tick);
        SDL_RenderPresent(renderer);
    }
}
