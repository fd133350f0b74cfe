//! What `record`, `verify` and `accept` share in running a play.

use std::path::Path;

use laige_core::io::output::Output;
use laige_play::{Builds, DEFAULT_TIMEOUT, Failure, Launch, Script, Take};
use laige_project::{Play, Recorder};

use crate::terminal::slashed;

/// Builds a play's game, and says how it is started.
pub(crate) fn prepare(play: &Play, builds: &mut Builds) -> Result<Launch, Failure> {
    if let Some(command) = &play.build {
        builds.run(command, &play.folder)?;
    }
    let launch = Launch {
        command: play.command.iter().map(Into::into).collect(),
        project: play.folder.clone(),
        cwd: play.cwd.clone(),
        home: play.home.clone(),
        env: play.env.clone(),
        network: play.network,
        frame_end: play.frame_end.clone(),
        sandbox: play.sandbox,
        is_hooked: play.recorder == Recorder::Sdl,
    };
    launch.note_inputs();
    Ok(launch)
}

/// What a play records.
pub(crate) fn take(play: &Play) -> Result<Take, Failure> {
    Ok(Take {
        last_tick: play.ticks,
        script: play.input.as_deref().map(Script::read).transpose()?.unwrap_or_default(),
        own_ticks: Vec::new(),
        timeout: play.timeout.unwrap_or(DEFAULT_TIMEOUT),
    })
}

/// The file for the picture of a failed wait.
pub(crate) fn picture_file(path: &Path) -> Output {
    Output::chosen(path, laige_core::picture::png::is_ours)
}

/// Saves the picture of a failed wait, if there is one, and adds a line that says where it is.
pub(crate) fn save_picture(failure: &mut Failure, path: &Path) {
    let Some(picture) = &failure.picture else { return };
    failure.details.push(match picture_file(path).write(|out| picture.write_png(out)) {
        Ok(()) => format!("its picture is {}", slashed(path)),
        Err(error) => format!("its picture could not be saved: {}", error.problems()[0]),
    });
}
