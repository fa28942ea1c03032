//! The requests that the page makes. None names a path: files come as uploads and leave as downloads.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use conwaykit::format::{self, Document, Overrides};
use conwaykit::{Options, Pattern, Rule, Universe};
use serde::Deserialize;

use crate::allowance::Allowance;
use crate::background::Background;
use crate::engine::{Awaited, Engine};
use crate::frame::FrameRequest;
use crate::gallery;
use crate::identify::{self, Inspection};
use crate::objects::{PointedObject, Pointing};
use crate::protocol::{About, Command, Palette, Point, RectText, Reply, Status};
use crate::refusal::{Refusal, Result};
use crate::riddle::{ChartRow, Question, Riddle};
use crate::save::{self, Choice, SaveRequest};
use crate::session::{Scope, Session};
use crate::ships::{self, ShipResults};
use crate::soups::{self, SoupResults};
use crate::world::{self, Soup};

const MESSAGE_LIMIT: usize = 1 << 20;
const UPLOAD_LIMIT: usize = 64 << 20;

/// Everything behind the routes. All its work stops when it is dropped.
pub(crate) struct App {
    pub(crate) engine: Engine,
    riddle: Background<Riddle>,
    soups: Background<SoupResults>,
    ships: Background<ShipResults>,
    options: Options,
}

type AppState = State<Arc<App>>;

pub(crate) fn router(app: Arc<App>) -> Router {
    let uploads = Router::new().route("/open", post(open)).route("/paste", post(paste));
    let messages = Router::new()
        .route("/status", get(status))
        .route("/about", get(about))
        .route("/palette", get(palette))
        .route("/bounds", get(bounds))
        .route("/patterns", get(patterns))
        .route("/formats", get(formats))
        .route("/frame", post(frame))
        .route("/command", post(command))
        .route("/random", post(random))
        .route("/identify", post(identify))
        .route("/object", post(object))
        .route("/save", post(save))
        .route("/riddle", get(async |app: AppState| Json(app.riddle.state())).post(ask_riddle))
        .route("/riddle/cancel", post(cancel_riddle))
        .route("/riddle/chart", get(chart))
        .route("/soups", get(async |app: AppState| Json(app.soups.state())).post(search_soups))
        .route("/soups/cancel", post(cancel_soups))
        .route("/ships", get(async |app: AppState| Json(app.ships.state())).post(search_ships))
        .route("/ships/cancel", post(cancel_ships));
    let api = messages
        .layer(DefaultBodyLimit::max(MESSAGE_LIMIT))
        .merge(uploads.layer(DefaultBodyLimit::max(UPLOAD_LIMIT)))
        .with_state(app);
    Router::new().nest("/api", api)
}

impl App {
    /// Without a document it starts on an empty plane.
    pub(crate) fn start(document: Option<Document>, options: &Options) -> conwaykit::Result<Arc<Self>> {
        let engine = Engine::start(document.unwrap_or_else(|| Universe::from(Pattern::new()).into()), options)?;
        Ok(Arc::new(Self {
            engine,
            riddle: Background::new(),
            soups: Background::new(),
            ships: Background::new(),
            options: options.clone(),
        }))
    }

    pub(crate) async fn change(
        &self,
        change: impl FnOnce(&mut Session) -> Result<()> + Send + 'static,
    ) -> Result<Json<Reply>> {
        self.engine.run(|session| change(session).map(|()| Json(session.reply()))).await
    }

    async fn rule(&self) -> Result<Rule> {
        self.engine.run(|session| Ok(session.setting().1)).await
    }

    async fn read(&self, content: Bytes, reading: Reading, default_rule: Option<Rule>) -> Result<Document> {
        let mut overrides = Overrides::default();
        overrides.default_rule = default_rule;
        overrides.format = reading.format.as_deref().map(str::parse).transpose()?;
        overrides.cell_size = reading.cell_size;
        (overrides.member, overrides.salvage) = (reading.member, reading.salvage);
        let read = move |options: &Options| Ok(format::read(&content[..], &overrides, options)?);
        let document = Allowance::CELLS.run(&self.options, read).await?;
        world::check_rows(document.universe.size().unwrap_or_default())?;
        Ok(document)
    }
}

async fn status(app: AppState) -> Result<Json<Status>> {
    app.engine.run(|session| Ok(Json(session.status()))).await
}

async fn about(app: AppState) -> Result<Json<About>> {
    app.engine.run(|session| Ok(Json(session.scene.about.abridged()))).await
}

async fn palette(app: AppState) -> Result<Json<Palette>> {
    Ok(Json(Palette::of(&app.rule().await?)))
}

async fn bounds(app: AppState) -> Result<Json<Option<RectText>>> {
    app.engine.run(|session| Ok(Json(session.bounds()?.map(RectText::from)))).await
}

async fn patterns(app: AppState) -> Result<Json<Vec<gallery::Entry>>> {
    Allowance::QUESTION.run(&app.options, |options| gallery::entries(options).map(Json)).await
}

async fn formats(app: AppState) -> Result<Json<Vec<Choice>>> {
    let snapshot = app.engine.run(|session| session.snapshot(Scope::Whole)).await?;
    Allowance::GLANCE.run(&app.options, move |options| Ok(Json(save::choices(&snapshot.document, options)))).await
}

async fn frame(app: AppState, Json(request): Json<FrameRequest>) -> Result<Response> {
    Ok(match app.engine.frame(request).await? {
        Awaited::Frame(bytes) => bytes.into_response(),
        Awaited::Working(activity) => (StatusCode::ACCEPTED, Json(activity)).into_response(),
        Awaited::Nothing => StatusCode::NO_CONTENT.into_response(),
    })
}

async fn command(app: AppState, Json(command): Json<Command>) -> Result<Json<Reply>> {
    app.change(|session| session.apply(command)).await
}

/// How an upload is to be read, where its content does not say.
#[derive(Deserialize)]
struct Reading {
    /// Only ever shown, never opened.
    name: Option<String>,
    format: Option<String>,
    cell_size: Option<usize>,
    member: Option<String>,
    #[serde(default)]
    salvage: bool,
}

async fn open(app: AppState, Query(reading): Query<Reading>, content: Bytes) -> Result<Json<Reply>> {
    let name = reading.name.clone();
    let mut document = app.read(content, reading, None).await.map_err(|refusal| match &name {
        Some(name) => Refusal::new(format_args!("{name}: {refusal}")),
        None => refusal,
    })?;
    document.name = document.name.or(name);
    app.change(|session| session.open(document)).await
}

async fn paste(
    app: AppState,
    Query(middle): Query<Point>,
    Query(reading): Query<Reading>,
    content: Bytes,
) -> Result<Json<Reply>> {
    let rule = app.rule().await?;
    let document = app.read(content, reading, rule.check_axes(2).is_ok().then_some(rule)).await?;
    app.change(move |session| session.paste(document, &middle)).await
}

async fn random(app: AppState, Json(soup): Json<Soup>) -> Result<Json<Reply>> {
    let setting = app.engine.run(|session| Ok(session.setting())).await?;
    let document = Allowance::CELLS.run(&app.options, move |options| soup.fill(setting, options)).await?;
    app.change(|session| session.open(document)).await
}

/// It ends with no answer as soon as the cells are edited or replaced.
async fn identify(app: AppState) -> Result<Json<Option<Inspection>>> {
    let (snapshot, mut edition) =
        app.engine.run(|session| Ok((session.snapshot(Scope::Alone)?, session.edition.subscribe()))).await?;
    tokio::select! {
        inspection = identify::inspect(snapshot, &app.options) => Ok(Json(Some(inspection?))),
        _ = edition.changed() => Ok(Json(None)),
    }
}

async fn object(app: AppState, Json(pointing): Json<Pointing>) -> Result<Json<Option<PointedObject>>> {
    let cells = app.engine.run(Session::cells).await?;
    Allowance::QUESTION.run(&app.options, move |options| Ok(Json(pointing.object(&cells, options)))).await
}

async fn save(app: AppState, Json(request): Json<SaveRequest>) -> Result<Response> {
    let (scope, media_type) = (if request.selection { Scope::Clipboard } else { Scope::Whole }, request.media_type());
    let snapshot = app.engine.run(move |session| session.snapshot(scope)).await?;
    let bytes = Allowance::CELLS.run(&app.options, move |options| request.write(snapshot.document, options)).await?;
    Ok(([(CONTENT_TYPE, media_type)], bytes).into_response())
}

async fn ask_riddle(app: AppState, Json(question): Json<Question>) -> Result<impl IntoResponse> {
    question.ask(app.rule().await?, &app.riddle, &app.options)?;
    Ok(Json(app.riddle.state()))
}

async fn cancel_riddle(app: AppState) -> Json<()> {
    app.riddle.cancel();
    Json(())
}

async fn chart(app: AppState) -> Result<Json<Vec<ChartRow>>> {
    let riddle = app.riddle.state().ok_or_else(|| Refusal::new("run a census first"))?.findings;
    Allowance::CELLS.run(&app.options, |options| riddle.chart(options).map(Json)).await
}

async fn search_soups(app: AppState, Json(request): Json<soups::Request>) -> Result<impl IntoResponse> {
    request.start(app.rule().await?, &app.soups, &app.options)?;
    Ok(Json(app.soups.state()))
}

async fn cancel_soups(app: AppState) -> Json<()> {
    app.soups.cancel();
    Json(())
}

async fn search_ships(app: AppState, Json(request): Json<ships::Request>) -> Result<impl IntoResponse> {
    request.start(app.rule().await?, &app.ships, &app.options)?;
    Ok(Json(app.ships.state()))
}

async fn cancel_ships(app: AppState) -> Json<()> {
    app.ships.cancel();
    Json(())
}
