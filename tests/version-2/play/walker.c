/* A square that the arrow keys move and the mouse marks. Never edit this folder. */

#include <SDL.h>

int main(void) {
    static const Uint8 texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 128, 255, 255, 0, 255};
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("walker", 0, 0, 32, 16, 0), -1, 0);
    SDL_Texture *art = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, 2, 2);
    SDL_UpdateTexture(art, NULL, texels, 8);
    SDL_SetTextureBlendMode(art, SDL_BLENDMODE_BLEND);
    SDL_Rect walker = {2, 6, 4, 4}, mark = {0, 0, 2, 2};
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_MOUSEBUTTONDOWN) {
                mark.x = event.button.x;
                mark.y = event.button.y;
            }
        }
        const Uint8 *keys = SDL_GetKeyboardState(NULL);
        walker.x += keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT];
        SDL_SetRenderDrawColor(renderer, 20, 30, 60, 255);
        SDL_RenderClear(renderer);
        SDL_SetRenderDrawColor(renderer, 250, 250, 250, 255);
        SDL_RenderFillRect(renderer, &mark);
        SDL_RenderCopy(renderer, art, NULL, &walker);
        SDL_RenderPresent(renderer);
    }
}
