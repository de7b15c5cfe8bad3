//! The window and its events.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use drova::render::Camera;
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::reload::Loaded;
use super::visit::Visit;
use crate::args;
use crate::failure::Failure;

const SHORTEST_FRAME: Duration = Duration::from_millis(7);

/// After a longer pause, as when nothing has moved, only this much time is let go by.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

const DEGREES_A_COUNT: f64 = 0.12;

pub fn failed(cause: impl Display) -> Failure {
    Failure::usage(format!("the window failed: {cause}; `drova render` draws to a file"))
}

pub struct App<'a> {
    args: &'a args::View,
    visit: Visit,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    has_mouse: bool,
    last_frame: Instant,
    is_outdated: bool,
    result: Result<(), Failure>,
}

impl<'a> App<'a> {
    pub fn new(args: &'a args::View, visit: Visit) -> Self {
        Self {
            args,
            visit,
            surface: None,
            has_mouse: false,
            last_frame: Instant::now(),
            is_outdated: true,
            result: Ok(()),
        }
    }

    pub fn finish(self) -> Result<Camera, Failure> {
        self.result.map(|()| self.visit.camera)
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Failure> {
        let attributes = Window::default_attributes()
            .with_title(format!("{} - drova", self.args.level.display()))
            .with_inner_size(PhysicalSize::<u32>::from(self.args.size));
        let window = Rc::new(events.create_window(attributes).map_err(failed)?);
        let context = Context::new(window.clone()).map_err(failed)?;
        self.surface = Some(Surface::new(&context, window).map_err(failed)?);
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Failure> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let size: [u32; 2] = surface.window().inner_size().into();
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else { return Ok(()) };
        let gone_by = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.visit.advance(gone_by.min(LONGEST_FRAME).as_secs_f64());
        surface.resize(width, height).map_err(failed)?;
        let mut buffer = surface.buffer_mut().map_err(failed)?;
        self.visit.draw(&mut buffer, size)?;
        buffer.present().map_err(failed)
    }

    fn take_mouse(&mut self, takes: bool) {
        let Some(window) = self.surface.as_ref().map(Surface::window) else { return };
        // Each system has only one of the two ways to hold it.
        let modes = if takes {
            [CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            [CursorGrabMode::None; 2]
        };
        self.has_mouse =
            modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok()) && takes;
        window.set_cursor_visible(!self.has_mouse);
    }

    fn stop_if_failed(&mut self, result: Result<(), Failure>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler<Loaded> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.stop_if_failed(opened, events);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, loaded: Loaded) {
        self.visit.reload(loaded);
        self.is_outdated = true;
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.stop_if_failed(drawn, events);
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.take_mouse(true),
            WindowEvent::Focused(false) => {
                self.take_mouse(false);
                self.visit.release(None);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                self.is_outdated = true;
                match (key, state) {
                    (_, ElementState::Released) => self.visit.release(Some(key)),
                    (KeyCode::Escape, _) if self.has_mouse => self.take_mouse(false),
                    (KeyCode::Escape, _) => events.exit(),
                    _ => self.visit.press(key),
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (right, down) }, true) = (event, self.has_mouse) {
            self.visit.turn(-right * DEGREES_A_COUNT, -down * DEGREES_A_COUNT);
            self.is_outdated = true;
        }
    }

    /// Frames are drawn only while something changes.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let due = self.last_frame + SHORTEST_FRAME;
        events.set_control_flow(ControlFlow::Wait);
        match &self.surface {
            Some(_) if !self.is_outdated && !self.visit.is_moving() => {}
            Some(surface) if Instant::now() >= due => {
                self.is_outdated = false;
                surface.window().request_redraw();
            }
            _ => events.set_control_flow(ControlFlow::WaitUntil(due)),
        }
    }
}
