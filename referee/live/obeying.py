"""Does what a page asks. The session then has everything else follow the settings and the log."""

from referee.base.errors import InputError
from referee.base.players import player_named, seat_of
from referee.live import commands
from referee.live.announcer import Announcer
from referee.live.cameras import NO_DEVICE, Cameras
from referee.live.evening import Evening
from referee.live.link import Warnings
from referee.live.preferences import Preferences
from referee.live.presence import Presence
from referee.rules.cards import DECK
from referee.speech.lines import Line
from referee.speech.phrases import COUNT
from referee.storage.correcting import wall_clock
from referee.storage.settings import Settings


def obey(
    command: commands.Command,
    evening: Evening,
    preferences: Preferences,
    cameras: Cameras,
    announcer: Announcer,
    presence: Presence,
) -> Warnings:
    match, settings = evening.match, preferences.settings

    def find_the_piles_again() -> None:
        preferences.keep(settings.changed(Settings(calibration=None)))
        match.pipeline.calibrate(None)

    match command:
        case commands.PageSeen():
            presence.see_page(command.busy, command.setting_up)
            announcer.offer_voice(command.page, command.speaks)
        case commands.TryVoice():
            announcer.say(Line((0, 1), True, COUNT), "trial", settings.players)

        case commands.Count():
            match.judge.count()
        case commands.Pause():
            match.judge.pause(command.paused)
        case commands.ConfirmDeal():
            match.referee.confirm_deal(command.cards)
        case commands.Correct():
            if command.match != evening.match_number:
                raise InputError("Another match has begun, so the last one can no longer be corrected here.")
            before = match.state.players
            warnings = match.referee.correct(command.id, command.changes, wall_clock(), command.reason)
            if match.state.players != before and settings.players == before:
                preferences.keep(_with_names_put_right(settings, match.state.players))
            return warnings
        case commands.KeepLastMoments():
            match.replay.keep_the_last_moments()

        case commands.Rematch():
            evening.rematch(command.players and settings.for_players(command.players))
        case commands.AnswerOffer():
            evening.answer_offer(command.resume)
        case commands.SwitchRecording():
            evening.switch_recording(command.on, command.this_match_only)

        case commands.ForgetPlayer():
            preferences.regulars.forget(command.name)
        case commands.DeletePlayer():
            evening.forget(command.name)
            announcer.announcements.clear()
        case commands.RenamePlayer():
            preferences.regulars.rename(command.name, command.to)
            preferences.keep(settings.with_player_renamed(command.name, command.to))
        case commands.MatchesChanged():
            evening.look_at_the_offer_again()
        case commands.GiveHeadStart():
            held = (command.cards, len(DECK) - command.cards)
            preferences.keep(settings.dealt(held if player_named(command.name, settings.players) == 0 else held[::-1]))
        case commands.ChangeSettings():
            preferences.keep(settings.changed(command.changes))
        case commands.ChangeRules():
            preferences.keep(settings.with_switches(command.switches))

        case commands.FindPiles():
            find_the_piles_again()
        case commands.UseCamera():
            cameras.use(command.camera, match.judge.now)
            find_the_piles_again()
        case commands.UsePhone() if cameras.phone is None:
            is_the_first_camera = cameras.source.device == NO_DEVICE  # so any calibration was meant for the phone
            cameras.use_phone(match.judge.now, command.network)
            if not is_the_first_camera:
                find_the_piles_again()
        case commands.UsePhone(new_code=True) if cameras.phone:
            cameras.phone.new_code(command.network)
    return []


def _with_names_put_right(settings: Settings, players: tuple[str, str]) -> Settings:
    """Each child has stayed in their seat, so the cards that each was dealt stay there too."""
    hinted = seat_of(settings.hints, settings.players)
    hints = players[hinted] if hinted is not None and seat_of(settings.hints, players) is None else settings.hints
    return settings.as_played(players, settings.rules).changed(Settings(hints=hints))
