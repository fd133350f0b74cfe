/* Asks for what a desktop gives, and logs the answers. The first argument picks the questions. */

#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../../../game/sdl.h"

static SDL_Window *window;
static SDL_Renderer *renderer;
static FILE *log_file;
static int tick;

#define LOG(...) (fprintf(log_file, __VA_ARGS__), fputc('\n', log_file), fflush(log_file))
#define NOW ((int)SDL_GetTicks())

static struct timespec deadline(clockid_t clock, long milliseconds) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += milliseconds * 1000000;
    time.tv_sec += time.tv_nsec / 1000000000;
    time.tv_nsec %= 1000000000;
    return time;
}

static sem_t posted, never;
static atomic_int loaded, beats;

static void *post_later(void *unused) {
    SDL_Delay(50);
    sem_post(&posted);
    return unused;
}

static void waits(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    select(0, NULL, NULL, NULL, &(struct timeval){0, 10000});
    poll(NULL, 0, 20);
    LOG("slept %d", NOW);

    pthread_mutex_lock(&lock);
    struct timespec until = deadline(CLOCK_MONOTONIC, 30);
    const int error = pthread_cond_clockwait(&condition, &lock, CLOCK_MONOTONIC, &until);
    pthread_mutex_unlock(&lock);
    LOG("condition %d %d", error == ETIMEDOUT, NOW);

    pthread_t thread;
    pthread_create(&thread, NULL, post_later, NULL);
    until = deadline(CLOCK_REALTIME, 20000);
    const int result = sem_timedwait(&posted, &until);
    LOG("semaphore %d %d", result, NOW);
    pthread_join(thread, NULL);

    /* The clock stands still while the game is blocked, and the sleeper must end all the same. */
    pthread_create(&thread, NULL, post_later, NULL);
    pthread_join(thread, NULL);
    LOG("joined %d", NOW);
}

static void *load(void *unused) {
    SDL_Delay(500);
    /* Work takes no time, however long it really takes. */
    for (volatile int step = 0; step < 30000000; step++) {
    }
    loaded = NOW;
    return unused;
}

static void *beat(void *unused) {
    for (;; beats++) {
        const struct timespec until = deadline(CLOCK_REALTIME, 100);
        sem_timedwait(&never, &until);
    }
    return unused;
}

static void threads(void) {
    pthread_t thread;
    if (tick == 0) {
        pthread_create(&thread, NULL, load, NULL);
        pthread_create(&thread, NULL, beat, NULL);
    } else if (loaded) {
        LOG("loaded at %d, seen at tick %d, after %d beats", atomic_exchange(&loaded, 0), tick, atomic_load(&beats));
    }
}

static void ask_the_time_at_work(void) {
    for (int sprite = 0; sprite < 20000; sprite++) {
        SDL_RenderFillRect(renderer, NULL);
        SDL_GetTicks();
    }
    for (int file = 0; file < 200; file++) {
        fclose(fopen("keys", "r"));
        for (int line = 0; line < 100; line++) {
            SDL_GetTicks();
        }
    }
    LOG("%d", NOW);
}

static void display(void) {
    SDL_Cursor *cursor = SDL_CreateSystemCursor((SDL_SystemCursor)1);
    SDL_SetCursor(cursor);
    LOG("cursor %d", cursor && SDL_GetCursor() == cursor);
#ifdef SDL3
    int count = 0;
    SDL_DisplayMode **modes = SDL_GetFullscreenDisplayModes(SDL_GetPrimaryDisplay(), &count);
    const SDL_DisplayMode mode = *modes[0];
    SDL_free(modes);
    const SDL_PropertiesID properties = SDL_GetRendererProperties(renderer);
    const int side = (int)SDL_GetNumberProperty(properties, SDL_PROP_RENDERER_MAX_TEXTURE_SIZE_NUMBER, 0);
    const int is_relative = SDL_SetWindowRelativeMouseMode(window, true) && SDL_GetWindowRelativeMouseMode(window);
#else
    const int count = SDL_GetNumDisplayModes(0);
    SDL_DisplayMode mode;
    SDL_GetDisplayMode(0, 0, &mode);
    SDL_RendererInfo info;
    SDL_GetRendererInfo(renderer, &info);
    const int side = info.max_texture_width;
    const int is_relative = SDL_SetRelativeMouseMode(SDL_TRUE) == 0 && SDL_GetRelativeMouseMode();
#endif
    LOG("%d mode %dx%d at %d, textures of %d, relative %d", count, mode.w, mode.h, (int)mode.refresh_rate, side, is_relative);
}

static void events(void) {
    if (tick == 0) {
#ifdef SDL3
        SDL_StartTextInput(window);
#endif
        SDL_WarpMouseInWindow(window, 20, 8);
    } else if (tick == 3) {
        SDL_SetModState((SDL_Keymod)0);
    }
    for (SDL_Event event; SDL_PollEvent(&event);) {
        /* These types of event have the same numbers in both SDLs. */
        switch (event.type) {
        case 0x303: LOG("%d text %s, modifiers %x", tick, event.text.text, (unsigned)SDL_GetModState()); break;
        case 0x400: LOG("%d motion %d", tick, (int)event.motion.x); break;
        case 0x403: LOG("%d wheel %d %d", tick, (int)event.wheel.x, (int)event.wheel.y); break;
        case 0x8000: LOG("%d queued", tick); break;
        default: break;
        }
    }
}

static void wait_by_pumping(void) {
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, 0x300, 0x300) == 0; SDL_Delay(1)) {
        SDL_PumpEvents();
    }
    LOG("key");
}

static void seeds(void) {
    if (tick == 0) {
        unsigned entropy = 0;
        syscall(SYS_getrandom, &entropy, sizeof entropy, 0);
        srand((unsigned)getpid() * 7919U);
        LOG("%u %d", entropy, rand() * (getpid() > 0));
    } else {
        srand(123456);
        LOG("own seed %d", rand());
    }
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
#define IS(name) (!strcmp(mode, name))
    log_file = fopen("log", "w");
    sem_init(&posted, 0, 0);
    sem_init(&never, 0, 0);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_PushEvent(&(SDL_Event){.type = 0x8000});
    renderer = open_window(mode, 32, 16);
#ifdef SDL3
    window = SDL_GetRenderWindow(renderer);
#else
    window = SDL_RenderGetWindow(renderer);
#endif
    for (;; tick++) {
        if (IS("waits")) {
            waits();
        } else if (IS("threads")) {
            threads();
        } else if (IS("asking")) {
            ask_the_time_at_work();
        } else if (IS("display")) {
            display();
        } else if (IS("events")) {
            events();
        } else if (IS("pumping") && tick == 1) {
            wait_by_pumping();
        } else if (IS("seeds")) {
            seeds();
        }
        SDL_RenderPresent(renderer);
    }
}
