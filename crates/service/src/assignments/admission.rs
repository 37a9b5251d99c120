//! Who may start a HIT, and which. It only reads, so it also serves before consent.

use super::{Kind, entry::Entrant, fills};
use crate::{
    Error, Result, now,
    studies::{State, Study},
};
use model::assignment::HitToken;
use sqlx::{SqliteConnection, types::Json};
use study::{History, Slot};

pub(super) enum Admission<'a> {
    /// They have shown that this HIT is theirs.
    Resume(HitToken),
    Refused(Refusal),
    New {
        slot: Slot<'a>,
        number: u32,
        pseudonym: Option<String>,
    },
}

pub(super) struct Refusal {
    pub reason: String,
    /// It is about them, and not about the study.
    pub screened_out: bool,
}

fn refuse<'a>(reason: impl ToString, screened_out: bool) -> Result<Admission<'a>> {
    Ok(Admission::Refused(Refusal { reason: reason.to_string(), screened_out }))
}

/// An earlier HIT of the same worker.
#[derive(sqlx::FromRow)]
struct Earlier {
    pseudonym: String,
    /// None, if they withdrew.
    condition: Option<String>,
    live: bool,
    #[sqlx(json)]
    seen: Vec<model::QuestionId>,
}

pub(super) async fn admit<'a>(db: &mut SqliteConnection, study: &'a Study, entrant: &Entrant) -> Result<Admission<'a>> {
    let (design, kind) = (&study.design, entrant.kind);
    if let Some(token) = resumable(db, study, entrant).await? {
        return Ok(Admission::Resume(token));
    }
    match study.state {
        State::Rehearsal if kind == Kind::Real => return refuse("this study has not opened yet", false),
        State::Closed if matches!(kind, Kind::Real | Kind::Pilot) => return refuse("this study has closed", false),
        _ => {}
    }
    if kind == Kind::Real && (design.recruiting.one_use_links || entrant.link.is_some()) {
        let known = sqlx::query("SELECT 1 FROM one_use_link WHERE study = ? AND secret = ?").bind(study.key);
        if known.bind(&entrant.link).fetch_optional(&mut *db).await?.is_none() {
            return Err(Error::NotFound(
                "this study is by personal link; check that the whole of yours was copied".into(),
            ));
        }
    }

    let worker = entrant.arrival.worker.as_deref();
    let earlier = earlier_hits(db, study, kind, worker).await?;
    if earlier.iter().any(|hit| hit.live) {
        let reason =
            "you already have a HIT under way in this study; go back to its tab, or find it in your browser's history";
        return refuse(reason, false);
    }
    if earlier.iter().any(|hit| hit.condition.is_none()) || is_barred(db, study, worker).await? {
        return refuse("this study is not open to you", true);
    }
    if earlier.len() >= design.recruiting.hits_per_worker as usize {
        return refuse("you have already done as many HITs as one person may do in this study", true);
    }
    if let Some(pay) = design.pay.as_ref().filter(|_| kind != Kind::Preview)
        && pay.cost(hits_charged(db, study, kind).await? + 1) > pay.budget
    {
        return refuse(study::NoSlot::Full, false);
    }

    let kept = earlier.first().and_then(|hit| hit.condition.clone()).filter(|_| design.recruiting.keep_condition);
    if entrant.condition.as_ref().is_some_and(|name| design.condition(name).is_none()) {
        return Err(Error::NotFound("this study has no such condition".into()));
    }
    let seen = earlier.iter().flat_map(|hit| hit.seen.clone()).collect();
    let history = History { condition: entrant.condition.clone().or(kept), seen };
    let [_, fill] = if kind == Kind::Preview { Default::default() } else { fills(db, study, kind).await? };
    let last = sqlx::query_scalar("SELECT coalesce(max(number), 0) + 1 FROM assignment WHERE study = ? AND kind = ?");
    let number: u32 = last.bind(study.key).bind(kind).fetch_one(db).await?;
    match study::assign(design, &fill, &history, number.into()) {
        Ok(slot) => Ok(Admission::New { slot, number, pseudonym: earlier.into_iter().next().map(|hit| hit.pseudonym) }),
        Err(why) => refuse(why, false),
    }
}

/// A worker id can be guessed, so it takes more: a one-use link, the platform's session id with it,
/// or the HIT's own token while it runs.
async fn resumable(db: &mut SqliteConnection, study: &Study, entrant: &Entrant) -> Result<Option<HitToken>> {
    let token = sqlx::query_scalar(
        "SELECT token FROM assignment WHERE link = ?3 AND study = ?1
         UNION ALL SELECT token FROM assignment WHERE study = ?1 AND kind = ?2 AND worker = ?4 AND session = ?5
         UNION ALL SELECT token FROM assignment WHERE token = ?6 AND study = ?1 AND kind = ?2 AND kind != 'preview'
             AND ?3 ISNULL AND (?4 ISNULL OR worker = ?4) AND finish ISNULL AND deadline_at > ?7",
    )
    .bind(study.key)
    .bind(entrant.kind)
    .bind(&entrant.link)
    .bind(&entrant.arrival.worker)
    .bind(entrant.arrival.secret_session())
    .bind(entrant.remembered.map(|token| token.0))
    .bind(now());
    Ok(token.fetch_optional(db).await?.map(HitToken))
}

async fn earlier_hits(
    db: &mut SqliteConnection,
    study: &Study,
    kind: Kind,
    worker: Option<&str>,
) -> Result<Vec<Earlier>> {
    let hits = sqlx::query_as(
        "SELECT pseudonym, condition, finish ISNULL AND abandoned_at > ? AS live,
             (SELECT json_group_array(question) FROM trial WHERE assignment = a.key AND shown_at NOTNULL) AS seen
         FROM assignment a WHERE study = ? AND worker = ? AND kind = ? ORDER BY key",
    );
    Ok(hits.bind(now()).bind(study.key).bind(worker).bind(kind).fetch_all(db).await?)
}

/// Blocked, or a worker in one of the studies that this one excludes.
async fn is_barred(db: &mut SqliteConnection, study: &Study, worker: Option<&str>) -> Result<bool> {
    let barred = sqlx::query(
        "SELECT 1 FROM blocked_worker WHERE study = ?1 AND worker = ?2
         UNION ALL SELECT 1 FROM json_each(?3) other JOIN study s ON s.id = other.value
             JOIN assignment a ON a.study = s.key AND a.worker = ?2 AND a.kind IN ('real', 'pilot')",
    );
    let barred = barred.bind(study.key).bind(worker).bind(Json(&study.design.recruiting.exclude_studies));
    Ok(barred.fetch_optional(db).await?.is_some())
}

/// HITs that have been or may still be paid. Even an abandoned one can come back for its code, so
/// it counts until its pay is refused. A pilot with a worker id is paid from the same budget.
pub(crate) async fn hits_charged(db: &mut SqliteConnection, study: &Study, kind: Kind) -> Result<u64> {
    let hits = sqlx::query_scalar(
        "SELECT count(*) FROM assignment WHERE study = ? AND pay IS NOT false
             AND iif(?, kind = 'simulated', kind = 'real' OR (kind = 'pilot' AND worker NOTNULL))",
    );
    Ok(hits.bind(study.key).bind(kind == Kind::Simulated).fetch_one(db).await?)
}
