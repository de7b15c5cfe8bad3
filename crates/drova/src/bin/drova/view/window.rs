//! The window and its events.

use std::fmt::Display;
use std::io::BufWriter;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use drova_viewer::{Key, Update, Viewer};
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::{Failure, Files, Result, args};

const SHORTEST_FRAME: Duration = Duration::from_millis(7);

/// After a longer pause, as when nothing has moved, only this much time passes in the level.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

const DEGREES_PER_COUNT: f64 = 0.12;

fn failed(cause: impl Display) -> Failure {
    Failure::usage(format!("the window failed: {cause}; `drova render` draws to a file"))
}

struct App<'a> {
    args: &'a args::View,
    viewer: &'a mut Viewer,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    has_mouse: bool,
    last_frame: Instant,
    is_outdated: bool,
    result: Result,
}

/// Shows the viewer until the window is closed.
pub fn run(events: EventLoop<Update>, args: &args::View, viewer: &mut Viewer) -> Result {
    let mut app = App {
        args,
        viewer,
        surface: None,
        has_mouse: false,
        last_frame: Instant::now(),
        is_outdated: true,
        result: Ok(()),
    };
    events.run_app(&mut app).map_err(failed)?;
    app.result
}

fn key_of(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::KeyW => Key::Char('w'),
        KeyCode::KeyA => Key::Char('a'),
        KeyCode::KeyS => Key::Char('s'),
        KeyCode::KeyD => Key::Char('d'),
        KeyCode::KeyC => Key::Char('c'),
        KeyCode::KeyF => Key::Char('f'),
        KeyCode::KeyH | KeyCode::F1 => Key::Char('h'),
        KeyCode::Digit1 => Key::Char('1'),
        KeyCode::Digit2 => Key::Char('2'),
        KeyCode::Digit3 => Key::Char('3'),
        KeyCode::Digit4 => Key::Char('4'),
        KeyCode::Digit5 => Key::Char('5'),
        KeyCode::Digit6 => Key::Char('6'),
        KeyCode::Digit7 => Key::Char('7'),
        KeyCode::Space => Key::Char(' '),
        KeyCode::ShiftLeft => Key::Shift,
        KeyCode::ArrowLeft => Key::Left,
        KeyCode::ArrowRight => Key::Right,
        KeyCode::ArrowUp => Key::Up,
        KeyCode::ArrowDown => Key::Down,
        _ => return None,
    })
}

impl App<'_> {
    fn screenshot(&mut self) {
        let mut names = (1..).map(|number| PathBuf::from(format!("drova-shot-{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        let (files, picture) = (Files::default(), self.viewer.picture());
        let written = files.write_with(&path, |file| picture.write_png(BufWriter::new(file)));
        self.viewer.message = match written.and_then(|()| files.commit()) {
            Ok(()) => format!("Wrote {}", path.display()),
            Err(failure) => failure.diagnostic.to_string(),
        };
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let attributes = Window::default_attributes()
            .with_title(format!("{} - drova", self.args.level.display()))
            .with_inner_size(PhysicalSize::<u32>::from(self.args.size));
        let window = Rc::new(events.create_window(attributes).map_err(failed)?);
        let context = Context::new(window.clone()).map_err(failed)?;
        self.surface = Some(Surface::new(&context, window).map_err(failed)?);
        Ok(())
    }

    fn draw(&mut self) -> Result {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let size: [u32; 2] = surface.window().inner_size().into();
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else { return Ok(()) };
        let gone_by = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.viewer.advance(gone_by.min(LONGEST_FRAME).as_secs_f64());
        surface.resize(width, height).map_err(failed)?;
        let mut buffer = surface.buffer_mut().map_err(failed)?;
        self.viewer.draw(&mut buffer, size)?;
        buffer.present().map_err(failed)
    }

    fn take_mouse(&mut self, takes: bool) {
        let Some(window) = self.surface.as_ref().map(Surface::window) else { return };
        // Each system has only one of the two ways to hold it.
        let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
        let modes = if takes { modes } else { [CursorGrabMode::None; 2] };
        self.has_mouse =
            modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok()) && takes;
        window.set_cursor_visible(!self.has_mouse);
    }
}

impl ApplicationHandler<Update> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.result = self.open(events);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, update: Update) {
        let is_refined = matches!(update, Update::Refined(_));
        self.viewer.update(update);
        if is_refined {
            std::thread::spawn(crate::heap::give_back);
        }
        self.is_outdated = true;
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested if self.result.is_ok() => self.result = self.draw(),
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.take_mouse(true),
            WindowEvent::Focused(false) => {
                self.take_mouse(false);
                self.viewer.release(None);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                self.is_outdated = true;
                match (code, key_of(code), state.is_pressed()) {
                    (_, Some(key), true) => self.viewer.press(key),
                    (_, Some(key), false) => self.viewer.release(Some(key)),
                    (KeyCode::KeyP | KeyCode::F12, _, true) => self.screenshot(),
                    (KeyCode::Escape, _, true) if self.has_mouse => self.take_mouse(false),
                    (KeyCode::Escape, _, true) => events.exit(),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (right, down) }, true) = (event, self.has_mouse) {
            self.viewer.turn(-right * DEGREES_PER_COUNT, -down * DEGREES_PER_COUNT);
            self.is_outdated = true;
        }
    }

    /// Frames are drawn only while something changes.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let due = self.last_frame + SHORTEST_FRAME;
        events.set_control_flow(ControlFlow::Wait);
        match &self.surface {
            _ if self.result.is_err() => events.exit(),
            Some(_) if !self.is_outdated && !self.viewer.is_moving() => {}
            Some(surface) if Instant::now() >= due => {
                self.is_outdated = false;
                surface.window().request_redraw();
            }
            _ => events.set_control_flow(ControlFlow::WaitUntil(due)),
        }
    }
}
