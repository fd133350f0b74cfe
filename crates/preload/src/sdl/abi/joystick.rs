//! SDL's virtual joysticks, which SDL2 has from 2.0.14 on.

#![allow(non_snake_case, reason = "functions have SDL's names")]

use std::ffi::c_int;

use super::version::{either, is_sdl3};
use crate::loader;
use crate::text::Text;

/// An open joystick. It lives until SDL's joysticks are shut down.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct Joystick(usize);

/// `SDL_VirtualJoystickDesc` of SDL3.
#[repr(C)]
struct Description {
    size: u32,
    kind: u16,
    _padding_and_ids: [u16; 3],
    axes: u16,
    buttons: u16,
    _other_counts: [u16; 6],
    button_mask: u32,
    axis_mask: u32,
    name: Text,
    _pointers: [usize; 11],
}

imports! {
    fn SDL_JoystickAttachVirtual(kind: c_int, axes: c_int, buttons: c_int, hats: c_int) -> c_int;
    fn SDL_JoystickOpen(index: c_int) -> Joystick;
    fn SDL_JoystickSetVirtualButton(joystick: Joystick, button: c_int, down: u8);
    fn SDL_JoystickSetVirtualAxis(joystick: Joystick, axis: c_int, value: i16);
    fn SDL_JoystickUpdate();
    fn SDL_OpenJoystick(id: u32) -> Joystick;
    fn SDL_SetJoystickVirtualButton(joystick: Joystick, button: c_int, down: u8);
    fn SDL_SetJoystickVirtualAxis(joystick: Joystick, axis: c_int, value: i16);
    fn SDL_UpdateJoysticks();
}

impl Joystick {
    /// Plugs in a gamepad with SDL's first axes and buttons, and opens it.
    pub(crate) fn attach_gamepad(axes: u16, buttons: u16) -> Option<Self> {
        const GAMEPAD: u16 = 1;
        let joystick = if is_sdl3() {
            let description = Description {
                size: size_of::<Description>() as u32,
                kind: GAMEPAD,
                _padding_and_ids: [0; 3],
                axes,
                buttons,
                _other_counts: [0; 6],
                button_mask: (1 << buttons) - 1,
                axis_mask: (1 << axes) - 1,
                name: Text::of(c"Virtual Controller"),
                _pointers: [0; 11],
            };
            let attach = original!(SDL_AttachVirtualJoystick: extern "C" fn(&Description) -> u32);
            SDL_OpenJoystick(attach(&description))
        } else {
            loader::original(c"SDL_JoystickAttachVirtual")?;
            let index = SDL_JoystickAttachVirtual(GAMEPAD.into(), axes.into(), buttons.into(), 0);
            SDL_JoystickOpen(index)
        };
        (joystick != Self(0)).then_some(joystick)
    }

    pub(crate) fn set_button(self, button: u8, down: bool) {
        let set = either::<fn(_, _, _)>(SDL_JoystickSetVirtualButton, SDL_SetJoystickVirtualButton);
        set(self, button.into(), down.into());
    }

    pub(crate) fn set_axis(self, axis: u8, value: i16) {
        let set = either::<fn(_, _, _)>(SDL_JoystickSetVirtualAxis, SDL_SetJoystickVirtualAxis);
        set(self, axis.into(), value);
    }

    /// Makes what was set visible to the game, as state and as events.
    pub(crate) fn update_all() {
        either::<fn()>(SDL_JoystickUpdate, SDL_UpdateJoysticks)();
    }
}
