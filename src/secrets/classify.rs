//! Estimates from a value and its name whether the value is a secret.
//! A secret has no reliable name, so a value counts as one unless its name or its form is known to be harmless.

use std::sync::LazyLock;

use regex_lite::Regex;

/// A shorter value occurs in ordinary text by chance, so a mask would only reveal it.
pub(super) const MIN_MASKED_LENGTH: usize = 4;
/// The same limit for a value that has only letters or only digits, and no sensitive name.
const MIN_WORD_LENGTH: usize = 6;
const MIN_RANDOM_LENGTH: usize = 8;

const SENSITIVE_NAME: &str = "(?i)passw|passphrase|secret|credential|authorization\
    |(pass|pwd?|pin|pat|token|key|auth|salt|cookie|dsn)([^a-z]|$)";
/// Set by the system, a CI server, the JVM or the build tool, or naming tests and modules.
const PUBLIC_NAME: &str = "^(_|USER(NAME|DOMAIN)?|LOGNAME|(HOST|COMPUTER)NAME|SHELL|(COLOR)?TERM(_PROGRAM)?\
    |LS_COLORS|LANG(UAGE)?|LC_[A-Z]+|TZ|OS|EDITOR|VISUAL|PAGER|DEBIAN_FRONTEND|PATHEXT|PROCESSOR_[A-Z]+\
    |XDG_(SESSION|CURRENT)_[A-Z]+|CARGO_(PKG|CRATE|BIN)_[A-Z_]+|RUNNER_(OS|ARCH|NAME|ENVIRONMENT)\
    |GITHUB_(ACTION|ACTOR|EVENT_NAME|JOB|(BASE_|HEAD_)?REF|REPOSITORY|SHA|WORKFLOW|TRIGGERING_ACTOR)[A-Z_]*\
    |GITHUB_((SERVER|API|GRAPHQL)_URL|RUN_(ID|NUMBER))|Image(OS|Version)|CI_SERVER_(URL|HOST|NAME|PROTOCOL)\
    |CI_(COMMIT|MERGE_REQUEST|PROJECT|PIPELINE|RUNNER)_[A-Z_]+|CI_(JOB_(NAME|STAGE|STATUS)|DEFAULT_BRANCH)\
    |(GIT_)?BRANCH(_NAME)?|GIT_COMMIT|(JOB|STAGE|NODE)_NAME\
    |user\\.(name|language|country|region|variant|timezone)|java\\.(locale\\.providers|security\\.manager)\
    |jarwin\\.[a-z.]+|junit\\.(jupiter|platform)\\.[a-zA-Z.]+|org\\.gradle\\.[a-z.]+\
    |(?i:spring.profiles.active)|test|groups?|excludedGroups|version|description\
    |(add-(opens|exports|reads|modules)|patch-module|enable-native-access))$";
const KEYWORD: &str = "(?i)^(true|false|yes|none|null|auto|default|(en|dis)abled|allow|deny|always|never\
    |trace|debug|info|warn(ing)?|error|verbose|localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|jarwin\
    |clean|compile|package|verify|install)$";
/// A charset, a locale, a time zone, a version, a quantity with its unit, or a round number.
const PUBLIC_FORM: &str = "^((?i:utf-?\\d+(be|le)?|(us-)?ascii|iso[-_]?8859[-_]\\d+|(windows-|cp)\\d+)\
    |([a-z]{2,3}[-_][A-Z]{2}|C)(\\.(?i:utf-?8))?\
    |(Africa|America|Asia|Atlantic|Australia|Europe|Pacific|Etc)/[A-Za-z_]+|(GMT|UTC)[-+][\\d:]+\
    |v?\\d{1,4}(\\.\\d{1,4}){1,3}([-+_]\\d+|-SNAPSHOT)?|\\d{1,5}(?i:[kmgsh]|[km]b|ms)|-?\\d{1,3}0{3,})$";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sensitivity {
    /// Too short to mask. It is only kept out of fast digests.
    Short,
    /// Masked whole, and in long or truncated fragments.
    Possible,
    /// Its name says so, or it looks random. Short fragments are masked too.
    Likely,
}

macro_rules! matches_pattern {
    ($pattern:expr, $text:expr) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
        REGEX.is_match($text)
    }};
}

/// `None` for a value that is harmless. `name` may be empty.
pub(super) fn classify_value(name: &str, value: &str) -> Option<Sensitivity> {
    let length = value.chars().count();
    if length < MIN_MASKED_LENGTH - 1 || matches_pattern!(KEYWORD, value) {
        return None;
    }
    if is_sensitive_name(name) {
        return Some(if length < MIN_MASKED_LENGTH { Sensitivity::Short } else { Sensitivity::Likely });
    }
    if is_public_name(name) || matches_pattern!(PUBLIC_FORM, value) {
        return None;
    }
    let is_word = value.chars().all(char::is_alphabetic) || value.parse::<f64>().is_ok();
    Some(match length {
        _ if is_random_token(value) => Sensitivity::Likely,
        ..MIN_MASKED_LENGTH => Sensitivity::Short,
        ..MIN_WORD_LENGTH if is_word => Sensitivity::Short,
        _ => Sensitivity::Possible,
    })
}

pub(super) fn is_sensitive_name(name: &str) -> bool {
    !["PWD", "OLDPWD"].contains(&name) && matches_pattern!(SENSITIVE_NAME, name)
}

pub(super) fn is_public_name(name: &str) -> bool {
    matches_pattern!(PUBLIC_NAME, name)
}

/// Whether `token` is one word that mixes letters and digits, as generated passwords and keys do.
pub(super) fn is_random_token(token: &str) -> bool {
    token.len() >= MIN_RANDOM_LENGTH
        && token.contains(|c: char| c.is_ascii_digit())
        && token.contains(|c: char| c.is_ascii_alphabetic())
        && !token.contains(|c: char| c.is_whitespace() || "/\\.:".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_harmless_whatever_their_name() {
        for value in ["true", "1", "UTF-8", "en_US", "en_US.UTF-8", "Europe/Berlin", "1.2.3", "512m", "60000"]
        {
            assert_eq!(classify_value("x", value), None, "{value}");
        }
        assert_eq!(classify_value("use.auth", "false"), None);
        assert_eq!(classify_value("GITHUB_REPOSITORY_OWNER", "acme-corporation"), None);
    }

    #[test]
    fn a_value_needs_no_sensitive_name_to_be_masked() {
        assert_eq!(classify_value("x", "swordfish"), Some(Sensitivity::Possible));
        assert_eq!(classify_value("x", "482913"), Some(Sensitivity::Possible));
        assert_eq!(classify_value("x", "q7!z"), Some(Sensitivity::Possible));
        assert_eq!(classify_value("x", "q7Zk41xw"), Some(Sensitivity::Likely));
        assert_eq!(classify_value("x", "8080"), Some(Sensitivity::Short));
    }

    #[test]
    fn a_sensitive_name_overrides_the_form_of_the_value_and_a_public_prefix() {
        for name in ["DB_PW", "trustStorePassword", "sonar.token", "GITHUB_ACTION_KEY", "pin"] {
            assert_eq!(classify_value(name, "1000"), Some(Sensitivity::Likely), "{name}");
        }
        assert_eq!(classify_value("GIT_AUTHOR_NAME", "Kim"), Some(Sensitivity::Short));
    }
}
