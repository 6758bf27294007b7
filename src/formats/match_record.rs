//! Backgammon matches in the .mat format: for each game a line of names and scores, and then the
//! two players' moves side by side.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::source::{Line, Source};
use super::text::tidy;
use crate::games::backgammon::{Act, GameRecord, MAX_POINTS, MatchRecord, Roll};
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Context, Notice};

/// A lone entry that starts further than this into its line is in the right column.
const LEFT_COLUMN: usize = 16;

const ENDS: [&str; 4] = ["wins", "loses", "losses", "resigns"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[;#]\s*\[(.*?)\s*"(.*)"\s*\]"#));
static LENGTH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(\d+)[ -]*points? match$"));
static GAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^game (\d+)$"));
static SCORES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+?) ?: ?(\d+) (.+?) ?: ?(\d+)$"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d+)\)"));
/// What starts an entry in a column.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(\d ?-? ?\d) ?:|\b(doubles|takes|accepts|drops|passes|rejects|beavers|raccoons|wins|loses|losses|resigns)\b",
    )
});

impl MatchRecord {
    /// Reads a .mat file, and checks each move against the rules. The notices tell of any game that
    /// stops short. It fails with the game and the line of what cannot be read or is illegal.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<(Self, Vec<Notice>)> {
        read(&Source::open(path.as_ref(), context)?)
    }
}

/// One line's words, with single spaces between them.
fn squeezed(line: &Line) -> String {
    Vec::from_iter(line.text.split_whitespace()).join(" ")
}

pub(crate) fn read(source: &Source) -> Result<(MatchRecord, Vec<Notice>)> {
    let mut reader = Reader {
        record: MatchRecord::default(),
        notices: source.notices.clone(),
        has_crawford_rule: true,
    };
    let (mut length, mut games) = (None, Vec::<(u32, Line, Vec<Line>)>::new());
    for line in source.lines() {
        let text = squeezed(&line);
        let number = |pattern: &Regex| pattern.captures(&text)?[1].parse::<u32>().ok();
        if text.starts_with([';', '#']) {
            reader
                .comment(&text)
                .map_err(|error| line.place.locate(error))?;
        } else if let Some(points) = number(&LENGTH) {
            if length.replace(points).is_some() {
                return Err(line
                    .place
                    .mistake("a second match starts here; give each its own file"));
            }
            if points as usize > MAX_POINTS {
                return Err(line
                    .place
                    .mistake(format!("a match has at most {MAX_POINTS} points")));
            }
        } else if let Some(game) = number(&GAME) {
            games.push((game, line, Vec::new()));
        } else if let Some((.., lines)) = games.last_mut() {
            lines.push(line);
        } else if NUMBER.is_match(&text) {
            return Err(line
                .place
                .mistake("these moves come before any line such as 'Game 1'"));
        }
    }
    let lacks = |what: &str| {
        source.mistake(&format!(
            "is not a .mat match: it has no line such as {what}"
        ))
    };
    reader.record.length = length.ok_or_else(|| lacks("'7 point match', with 0 for money"))?;
    if games.is_empty() {
        return Err(lacks("'Game 1'"));
    }
    for (number, heading, lines) in &games {
        source.context.poll()?;
        let in_game = |error: Error| error.reworded(|why| format!("game {number}: {why}"));
        let Some((scores, moves)) = lines.split_first() else {
            return Err(in_game(
                heading.place.mistake("it has no line of names and scores"),
            ));
        };
        reader.game(*number, scores, moves).map_err(in_game)?;
    }
    Ok((reader.record, reader.notices))
}

struct Reader {
    record: MatchRecord,
    notices: Vec<Notice>,
    has_crawford_rule: bool,
}

/// What one player does, as it is written.
struct Entry<'a> {
    line: &'a Line<'a>,
    /// Only a line that has both, or a game's first entry, shows this for certain.
    column: Option<usize>,
    head: &'a str,
    words: Vec<&'a str>,
}

impl Reader {
    fn comment(&mut self, text: &str) -> Result<()> {
        let text = text.to_lowercase();
        let header = HEADER.captures(&text);
        match header.as_ref().map(|parts| (&parts[1], &parts[2])) {
            Some(("crawford", "off")) => self.has_crawford_rule = false,
            Some(("jacoby", "on")) => self.record.has_jacoby_rule = true,
            Some(("variation", name)) if name != "backgammon" => {
                let why = format!("only backgammon is rated, and this is {}", quoted(name));
                return Err(Error::input(why));
            }
            _ if text[1..].trim_start().starts_with("set pos") => {
                return Err(Error::input(
                    "only games from the opening position are rated",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// The score by player, and the player of the left column.
    fn scores(&mut self, line: &Line) -> Result<([u32; 2], usize)> {
        let text = squeezed(line);
        let unlike = || line.unlike("the names and scores, as in 'White : 0   Black : 2'");
        let parts = SCORES.captures(&text).ok_or_else(unlike)?;
        let mut names = [1, 3].map(|part| tidy(&parts[part]).into_string());
        let (Ok(left), Ok(right)) = (parts[2].parse(), parts[4].parse()) else {
            return Err(unlike());
        };
        let length = self.record.length;
        if length > 0 && u32::max(left, right) >= length {
            return Err(line
                .place
                .mistake(format!("at this score the match to {length} is over")));
        }
        if names[0] == names[1] {
            return Err(line.place.mistake("both players have the same name"));
        }
        if self.record.games.is_empty() {
            self.record.players.clone_from(&names);
        }
        if names == self.record.players {
            return Ok(([left, right], 0));
        }
        names.reverse();
        match names == self.record.players {
            true => Ok(([right, left], 1)),
            false => Err(line
                .place
                .mistake("these are not the players of the first game")),
        }
    }

    fn game(&mut self, number: u32, scores: &Line, lines: &[Line]) -> Result<()> {
        let (score, left) = self.scores(scores)?;
        let mut game = GameRecord::new(number, score);
        let is_match = self.record.length > 0;
        let mut entries = without_bargaining(entries(lines)?, is_match);
        let is_end = |entry: &Entry| entry.is_any(&ENDS);
        let ends = entries.split_off(entries.iter().position(is_end).unwrap_or(entries.len()));
        if let Some(entry) = ends.iter().find(|entry| !is_end(entry)) {
            let why = "the game is over before this; is a line such as 'Game 2' missing?";
            return Err(entry.line.place.mistake(why));
        }
        for (index, entry) in entries.iter().enumerate() {
            let (place, player) = (entry.line.place, entry.column.map(|column| column ^ left));
            let act = entry.act(is_match).map_err(|error| place.locate(error))?;
            let added = game.add(place.line, player, act, index + 1 == entries.len());
            added.map_err(|error| place.locate(error))?;
        }
        if game.awaits_answer() || (ends.is_empty() && !game.is_over()) {
            let notice = format!("game {number} stops short, and is rated as far as it goes");
            self.notices.push(notice.into());
        }
        // The first game at match point is the Crawford game. A file that starts at match point may
        // start after it, as a double then shows.
        let length = self.record.length;
        let is_match_point =
            |game: &GameRecord| game.score.map(|points| points + 1).contains(&length);
        if self.has_crawford_rule
            && length > 0
            && is_match_point(&game)
            && !self.record.games.last().is_some_and(is_match_point)
        {
            if game.has_double() && !self.record.games.is_empty() {
                return Err(scores.place.mistake(
                    "it is the Crawford game, but has a double; if that rule was not used, start the file with ; [Crawford \"Off\"]",
                ));
            }
            game.is_crawford = !game.has_double();
            if game.is_crawford && length > 1 && self.record.games.is_empty() {
                let notice =
                    format!("game {number} has no double, and is taken for the Crawford game");
                self.notices.push(notice.into());
            }
        }
        self.record.games.push(game);
        Ok(())
    }
}

fn entries<'a>(lines: &'a [Line<'a>]) -> Result<Vec<Entry<'a>>> {
    let (mut entries, mut last_number) = (Vec::<Entry>::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let numbered = NUMBER.captures(line.text);
        let text = &line.text[numbered.as_ref().map_or(0, |parts| parts[0].len())..];
        if let Some(number) = numbered.and_then(|parts| parts[1].parse::<u64>().ok())
            && let Some(last) = last_number.replace(number)
            && number.checked_sub(last) != Some(1)
        {
            let why = format!("move {number} follows move {last}; is a line missing or repeated?");
            return Err(line.place.mistake(why));
        }
        let heads = Vec::from_iter(ENTRY.find_iter(text));
        let before = &text[..heads.first().map_or(text.len(), |head| head.start())];
        if !before.trim().is_empty() || heads.len() > 2 {
            return Err(line.unlike("one or two moves, as in '3) 31: 8/5 6/5   62: 24/18 13/11'"));
        }
        for (place, head) in heads.iter().enumerate() {
            let end = heads.get(place + 1).map_or(text.len(), |next| next.start());
            // An entry alone on the first line is the right player's if the game goes on below it.
            let goes_on = lines
                .get(index + 1)
                .is_some_and(|next| NUMBER.is_match(next.text));
            let is_right =
                goes_on || before.replace('\t', "        ").chars().count() > LEFT_COLUMN;
            let column = match heads.len() {
                2 => Some(place),
                _ => entries.is_empty().then_some(usize::from(is_right)),
            };
            entries.push(Entry {
                line,
                column,
                head: head.as_str(),
                words: text[head.end()..end]
                    .split(|c: char| c.is_whitespace() || c == ',')
                    .filter(|word| !word.is_empty())
                    .collect(),
            });
        }
    }
    Ok(entries)
}

/// Leaves out the answer to a resignation, and the resignation too if it is refused. For money, a
/// double in reply to one is a beaver, and whatever answers that changes only the stake.
fn without_bargaining(entries: Vec<Entry>, is_match: bool) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    for mut entry in entries {
        let follows = |heads: &[&str]| kept.last().is_some_and(|last| last.is_any(heads));
        if follows(&["resigns"]) && entry.is_any(&["rejects"]) {
            kept.pop();
            continue;
        }
        if !is_match && follows(&["doubles"]) && entry.is_any(&["doubles"]) {
            entry.head = "beavers";
        }
        let is_reply = (follows(&["resigns"]) && entry.is_any(&["accepts"]))
            || (follows(&["beavers"]) && !entry.head.ends_with(':') && !entry.is_any(&ENDS));
        if !is_reply {
            kept.push(entry);
        }
    }
    kept
}

impl Entry<'_> {
    fn is_any(&self, heads: &[&str]) -> bool {
        heads
            .iter()
            .any(|head| head.eq_ignore_ascii_case(self.head))
    }

    fn act(&self, is_match: bool) -> Result<Act<'_>> {
        let rest = self.words.concat().to_lowercase();
        if let Some(dice) = self.head.strip_suffix(':') {
            let is_empty = ["cannotmove", "can'tmove", "nomove", "(nomove)", ""]
                .contains(&rest.trim_matches('?'));
            return Ok(Act::Roll(
                dice.parse::<Roll>()?,
                if is_empty { &[] } else { &self.words },
            ));
        }
        let stake = rest
            .strip_prefix("=>")
            .and_then(|stake| stake.parse::<u32>().ok());
        if stake.is_none() && !rest.is_empty() {
            let why = format!(
                "{} cannot follow {}",
                quoted(&self.words.join(" ")),
                self.head
            );
            return Err(Error::input(why));
        }
        match &*self.head.to_lowercase() {
            // For money the stake is only a unit, which beavers and automatic doubles raise.
            "doubles" => Ok(Act::Double(stake.filter(|_| is_match))),
            "takes" | "accepts" => Ok(Act::Take),
            "beavers" | "raccoons" if is_match => Err(Error::input("a match has no beavers")),
            "beavers" | "raccoons" => Ok(Act::Take),
            _ => Ok(Act::Pass),
        }
    }
}
