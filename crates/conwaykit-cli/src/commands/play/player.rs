//! The player's state, its keys and its screen.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{Colour, state_colours};
use conwaykit::{BigUint, ErrorKind, NoteKind, Options, Pattern, Progress, Rect, Simulation, Universe};
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{self, Constraint, Layout, Size};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Text};
use ratatui::{DefaultTerminal, Frame};

use super::camera::Camera;
use crate::text::output::{self, Status, grouped};

const HELP: &str = "space pause  n step  +- speed  ←↑↓→ hjkl pan  io zoom  f fit  t toggle  s save  q quit";
/// Frames a second at the slowest speeds. Past these, each speed doubles the generations in a frame.
const RATES: [u32; 6] = [1, 2, 4, 8, 15, 30];
const FASTEST: usize = RATES.len() + 60;
/// How often a paused player looks for a signal.
const IDLE: Duration = Duration::from_millis(100);
/// How long a step may keep a key waiting.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct Player<'a> {
    options: &'a Options,
    simulation: Simulation,
    /// The name and comments, with no cells.
    about: Document,
    /// The edges of a finite grid.
    walls: Option<Rect>,
    /// The colour of each state, if the rule has any.
    colours: Vec<Color>,
    output: Option<PathBuf>,
    camera: Camera,
    is_playing: bool,
    speed: usize,
    /// The generation that a step which is under way is to reach.
    goal: Option<BigUint>,
    notice: Option<String>,
}

impl<'a> Player<'a> {
    pub fn new(
        mut about: Document,
        output: Option<PathBuf>,
        is_playing: bool,
        options: &'a Options,
    ) -> anyhow::Result<Self> {
        let universe = std::mem::replace(&mut about.universe, Pattern::new().into());
        let colours = state_colours(universe.rule())
            .into_iter()
            .map(|Colour(red, green, blue)| Color::Rgb(red, green, blue))
            .collect();
        let walls = universe.walls();
        let (simulation, camera) = (Simulation::new(universe, options)?, Camera::default());
        let notice =
            about.notes.iter().find(|note| note.kind == NoteKind::CutOff).map(|warning| format!("warning: {warning}"));
        Ok(Self {
            colours,
            options,
            simulation,
            about,
            walls,
            output,
            camera,
            is_playing,
            speed: 4,
            goal: None,
            notice,
        })
    }

    pub fn run(&mut self, terminal: &mut DefaultTerminal) -> anyhow::Result<Status> {
        let screen = |terminal: &DefaultTerminal| {
            terminal.size().map(|size| Size::new(size.width, size.height.saturating_sub(2)))
        };
        self.fit(screen(terminal)?)?;
        let mut last_step = Instant::now();
        while !self.options.progress().is_cancelled() {
            terminal.try_draw(|frame| self.draw(frame).map_err(io::Error::other))?;
            let interval = Duration::from_secs(1) / RATES[self.speed.min(RATES.len() - 1)];
            let wait = match self.goal {
                Some(_) => Duration::ZERO,
                None if self.is_playing => interval.saturating_sub(last_step.elapsed()),
                None => Duration::MAX,
            };
            if event::poll(wait.min(IDLE))? {
                match event::read()? {
                    Event::Key(KeyEvent { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL, .. }) => break,
                    Event::Key(KeyEvent { code: KeyCode::Char('q') | KeyCode::Esc, .. }) => return Ok(Status::Done),
                    Event::Key(key) if !key.is_release() => {
                        self.notice =
                            self.press(key.code, screen(terminal)?).unwrap_or_else(|error| Some(error.to_string()));
                    }
                    _ => {}
                }
            } else if wait <= IDLE {
                last_step = Instant::now();
                self.step()?;
            }
        }
        Ok(Status::Interrupted)
    }

    fn stride(&self) -> BigUint {
        BigUint::from(1u8) << (self.speed + 1).saturating_sub(RATES.len())
    }

    /// Works towards the goal until it is reached, or a key or a signal has been kept waiting.
    fn step(&mut self) -> io::Result<()> {
        let goal = self.goal.take().unwrap_or_else(|| self.simulation.generation() + self.stride());
        let (generations, progress, clock) = (&goal - self.simulation.generation(), Progress::new(), Instant::now());
        let outcome = thread::scope(|scope| {
            let worker =
                thread::Builder::new().spawn_scoped(scope, || self.simulation.advance_with(generations, &progress))?;
            while !worker.is_finished() {
                thread::sleep(Duration::from_millis(1));
                let is_wanted =
                    || self.options.progress().is_cancelled() || event::poll(Duration::ZERO).unwrap_or(true);
                if clock.elapsed() > PATIENCE && is_wanted() {
                    progress.cancel();
                }
            }
            worker.join().map_err(|_| io::Error::other("the engine has failed"))
        })?;
        match outcome {
            Err(error) if error.kind() == ErrorKind::Interrupted => self.goal = Some(goal),
            Err(error) => {
                self.is_playing = false;
                self.notice = Some(error.to_string());
            }
            Ok(()) => {}
        }
        Ok(())
    }

    /// Acts on a key, and perhaps has something to say.
    fn press(&mut self, key: KeyCode, screen: Size) -> conwaykit::Result<Option<String>> {
        match key {
            KeyCode::Char(' ' | 'p') => {
                self.is_playing = !self.is_playing;
                self.goal = None;
            }
            KeyCode::Char('n' | '.') => {
                // Quick presses add up.
                let from = match &self.goal {
                    Some(goal) if !self.is_playing => goal,
                    _ => self.simulation.generation(),
                };
                self.goal = Some(from + 1u8);
                self.is_playing = false;
            }
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(FASTEST),
            KeyCode::Char('-' | '_') => {
                self.speed = self.speed.saturating_sub(1);
                self.goal = None;
            }
            KeyCode::Left => self.camera.pan([-1, 0], None),
            KeyCode::Right => self.camera.pan([1, 0], None),
            KeyCode::Up => self.camera.pan([0, -1], None),
            KeyCode::Down => self.camera.pan([0, 1], None),
            KeyCode::Char('h') => self.camera.pan([-1, 0], Some(screen)),
            KeyCode::Char('l') => self.camera.pan([1, 0], Some(screen)),
            KeyCode::Char('k') => self.camera.pan([0, -1], Some(screen)),
            KeyCode::Char('j') => self.camera.pan([0, 1], Some(screen)),
            KeyCode::Char('i') => self.camera.zoom_by(-1),
            KeyCode::Char('o') => self.camera.zoom_by(1),
            KeyCode::Char('f') => self.fit(screen)?,
            KeyCode::Char('t') | KeyCode::Enter => {
                let (mut universe, [x, y]) = (self.simulation.universe()?, self.camera.cursor.clone());
                universe.toggle(x, y)?;
                self.simulation = Simulation::new(universe, self.options)?;
            }
            KeyCode::Char('s') => return self.save().map(Some),
            _ => {}
        }
        Ok(None)
    }

    fn fit(&mut self, screen: Size) -> conwaykit::Result<()> {
        let area = match &self.walls {
            Some(walls) => Some(walls.clone()),
            None => self.simulation.bounding_box()?,
        };
        if let Some(area) = area {
            self.camera.fit(&area, screen);
        }
        Ok(())
    }

    fn save(&self) -> conwaykit::Result<String> {
        let mut document = self.about.clone();
        document.universe = self.simulation.universe()?;
        let path = self.output.clone().unwrap_or_else(|| new_name(&document.universe));
        let notes = format::save(&document, &path, None, self.options)?;
        let notes: String = notes.iter().map(|note| format!("; {}", note.message)).collect();
        Ok(format!("saved {}{notes}", path.display()))
    }

    /// The cells are green, unless the rule has colours for its states.
    fn draw_cells(&self, frame: &mut Frame<'_>, field: layout::Rect) -> conwaykit::Result<()> {
        let (screen, view) = (field.as_size(), self.camera.view(field.as_size()));
        let pixels =
            if self.colours.is_empty() { self.simulation.shades(&view) } else { self.simulation.states_in(&view) }?;
        frame.render_widget(Text::from_iter(self.camera.draw(&pixels, screen, self.walls.as_ref())), field);
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            return Ok(());
        }
        let Some(&dead) = self.colours.first() else {
            frame.buffer_mut().set_style(field, Style::new().fg(Color::Green));
            return Ok(());
        };
        for place in field.positions() {
            let state = self.camera.state_at(&pixels, screen, (place.x - field.x).into(), (place.y - field.y).into());
            frame.buffer_mut()[place].set_fg(self.colours[usize::from(state)]).set_bg(dead);
        }
        Ok(())
    }

    fn draw(&self, frame: &mut Frame<'_>) -> conwaykit::Result<()> {
        let rows = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
        let [field, status, help] = Layout::vertical(rows).areas(frame.area());
        self.draw_cells(frame, field)?;

        let pace = if !self.is_playing {
            "paused".to_owned()
        } else if let Some(rate) = RATES.get(self.speed) {
            format!("{rate} a second")
        } else {
            format!("{} a frame", grouped(self.stride()))
        };
        let (generation, population) = (grouped(self.simulation.generation()), grouped(self.simulation.population()?));
        let [x, y] = &self.camera.cursor;
        let figures = format!(" Generation {generation}  Population {population}  {pace}  cursor {x},{y}");
        frame.render_widget(Line::from(figures).style(Style::new().reversed()), status);
        frame.render_widget(Line::from(output::plain(self.notice.as_deref().unwrap_or(HELP))), help);
        if !self.is_playing {
            frame.set_cursor_position(self.camera.cursor_place(field.as_size()));
        }
        Ok(())
    }
}

/// A name that no file has, in a format that suits the cells.
fn new_name(universe: &Universe) -> PathBuf {
    let format = [Format::Rle, Format::Macrocell].into_iter().find(|format| format.check(universe).is_ok());
    let name = PathBuf::from(format!("generation-{}", universe.generation()));
    crate::files::rescue::unused_name(&name, "", format.unwrap_or(Format::Npy))
}
