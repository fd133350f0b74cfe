//! Hooks that put SDL's clocks and timers on the virtual clock.

use std::sync::Arc;

use crate::clock::{self, EPOCH, MILLISECOND, SECOND, UPTIME};
use crate::sdl::abi::{self, Bool, Status, TimerCallback};
use crate::sdl::gate::wants_sdl_call;

hooks! {
    _real if wants_sdl_call;

    fn SDL_GetTicks | SDL_GetTicks64() -> u64 {
        clock::read() / MILLISECOND
    }

    fn SDL_GetTicksNS() -> u64 {
        clock::read()
    }

    fn SDL_GetPerformanceCounter() -> u64 {
        UPTIME + clock::read()
    }

    fn SDL_GetPerformanceFrequency() -> u64 {
        SECOND
    }

    fn SDL_GetCurrentTime(out: Option<&mut u64>) -> Status {
        out.into_iter().for_each(|out| *out = EPOCH + clock::read());
        Status::success()
    }

    fn SDL_Delay(milliseconds: u32) -> () {
        clock::sleep(u64::from(milliseconds) * MILLISECOND);
    }

    fn SDL_DelayNS | SDL_DelayPrecise(nanoseconds: u64) -> () {
        clock::sleep(nanoseconds);
    }

    fn SDL_AddTimer(milliseconds: u32, callback: TimerCallback, data: usize) -> u32 {
        clock::add_timer(u64::from(milliseconds) * MILLISECOND, Arc::new(move |id, interval| {
            let interval = (interval / MILLISECOND) as usize;
            let next = abi::call_timer(callback, data, id, interval);
            u64::from(next as u32) * MILLISECOND
        }))
    }

    fn SDL_AddTimerNS(nanoseconds: u64, callback: TimerCallback, data: usize) -> u32 {
        let run = move |id, interval| callback(data, id as usize, interval as usize) as u64;
        clock::add_timer(nanoseconds, Arc::new(run))
    }

    fn SDL_RemoveTimer(id: u32) -> Bool {
        Bool::of(clock::remove_timer(id))
    }
}
