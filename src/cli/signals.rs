//! Ctrl-C, SIGTERM and SIGHUP.
//! The first asks the run to end with what has finished; a second ends it at once.

use anyhow::Result;
use signal_hook::flag;

use crate::engine::Interrupt;
use crate::platform;

pub fn watch(interrupt: &Interrupt, exit_code: i32) -> Result<()> {
    for &signal in platform::STOP_SIGNALS {
        // Handlers run in this order, so the first signal finds the flag still clear.
        flag::register_conditional_shutdown(signal, exit_code, interrupt.clone())?;
        flag::register(signal, interrupt.clone())?;
    }
    // It never ends the run at once: a closing terminal sends it twice, from the shell and from the kernel.
    if let Some(signal) = platform::get_hangup_signal() {
        flag::register(signal, interrupt.clone())?;
    }
    Ok(())
}
