//! The limits that the kernel puts on a game. None needs a privilege or a user namespace.
//!
//! Each binds the calling thread and all that it starts, so a game is started from a thread of its own.

use std::path::Path;

use laige_core::error::{Error, Result};

/// What a game may not do.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has such limits"))]
pub(super) struct Limits<'a> {
    /// The one folder that it may write in, if it is held to one.
    pub(super) writable: Option<&'a Path>,
    /// The pass of the filter that keeps it off the network, if it has one.
    pub(super) network_pass: Option<u32>,
}

fn missing(what: &str) -> Error {
    Error::machine(format!(
        "this machine cannot sandbox the game: {what}; to run it unprotected, give the play \
         sandbox = false, or record --no-sandbox"
    ))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn confine_thread(limits: &Limits<'_>) -> Result<()> {
    limits.writable.map_or(Ok(()), |_| Err(missing("that needs Linux")))
}

#[cfg(target_os = "linux")]
pub(super) fn confine_thread(limits: &Limits<'_>) -> Result<()> {
    use nix::sys::personality::{self, Persona};
    // Some games order things by their addresses. A container may refuse this, which harms nothing.
    let _ = personality::get().and_then(|old| personality::set(old | Persona::ADDR_NO_RANDOMIZE));
    // A setgid program then runs as a plain one, into which a library can be preloaded.
    let _ = nix::sys::prctl::set_no_new_privs();
    if let Some(folder) = limits.writable {
        linux::limit_writes(folder).map_err(|_| {
            missing("keeping its writes in scratch needs Landlock, in Linux 5.13 or later")
        })?;
    }
    if let Some(pass) = limits.network_pass {
        linux::block_network(pass).map_err(|cause| {
            missing(&format!("keeping it off the network needs seccomp filters ({cause})"))
        })?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        RulesetError, path_beneath_rules,
    };
    use nix::libc;
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    pub(super) fn limit_writes(folder: &Path) -> Result<(), RulesetError> {
        let writing = AccessFs::from_write(ABI::V3);
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_write(ABI::V1))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(writing)?
            .create()?
            // glibc keeps semaphores and shared memory in /dev/shm, and names threads through /proc.
            .add_rules(path_beneath_rules([folder, Path::new("/dev/shm")], writing))?
            .add_rules(path_beneath_rules(
                ["/dev", "/proc"],
                AccessFs::WriteFile | AccessFs::Truncate,
            ))?
            .restrict_self()
            .map(drop)
    }

    /// Sockets can still be made and bound, since many games do that as they start. Every call that can
    /// name a server fails, as it would with no network.
    pub(super) fn block_network(pass: u32) -> Result<(), seccompiler::Error> {
        let unless = |argument, width, value| {
            let condition = SeccompCondition::new(argument, width, SeccompCmpOp::Ne, value)?;
            SeccompRule::new(vec![condition]).map(|rule| vec![rule])
        };
        let refused = [
            (libc::SYS_connect, unless(3, SeccompCmpArgLen::Dword, pass.into())?),
            (libc::SYS_sendmsg, unless(3, SeccompCmpArgLen::Dword, pass.into())?),
            // With no address, it is `send`.
            (libc::SYS_sendto, unless(4, SeccompCmpArgLen::Qword, 0)?),
            (libc::SYS_sendmmsg, Vec::new()),
            (libc::SYS_io_uring_setup, Vec::new()),
        ];
        let unreachable = SeccompAction::Errno(libc::ENETUNREACH as u32);
        let processor = std::env::consts::ARCH.try_into()?;
        let filter =
            SeccompFilter::new(refused.into(), SeccompAction::Allow, unreachable, processor)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
    }
}
