"""Similar code as a code action, for editors that have no picker of ours."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from concept_server.lsp.convert import Json
from concept_server.lsp.session import Session
from concept_server.service import Answer

COMMAND = "conceptSearch.similar"
ACTION_KIND = "source.findSimilar"
_CHOICES = 8


def wants_action(context: types.CodeActionContext) -> bool:
    """Not when the editor asks by itself: on saving, or for a light bulb in every method."""
    kinds = context.only or [ACTION_KIND]
    is_asked_for = any(f"{ACTION_KIND}.".startswith(f"{kind}.") for kind in kinds)
    return is_asked_for and context.trigger_kind != types.CodeActionTriggerKind.Automatic


def action(session: Session, uri: str, selection: Json) -> types.CodeAction | types.Command:
    title = "Find similar code"
    command = types.Command(title, COMMAND, arguments=[{"uri": uri, "range": selection, "show": True}])
    documents = session.client_capabilities.text_document
    takes_actions = documents and documents.code_action and documents.code_action.code_action_literal_support
    return types.CodeAction(title, ACTION_KIND, command=command) if takes_actions else command


async def offer(session: Session, subject: str, answer: Answer) -> None:
    """Lets the user choose a result and opens it, or lists them where the editor cannot open one."""
    choices = {
        f"{rank}. {result.title} ({result.file.name}:{result.name_start.line + 1})": result
        for rank, result in enumerate(answer.results[:_CHOICES], 1)
    }
    briefly = [f"{each.name} {each.file.name}:{each.name_start.line + 1}" for each in choices.values()]
    heading = f"{'similar' if choices else 'nothing similar'} to {subject}"
    heading += "" if answer.complete else " (still indexing)"
    window = session.client_capabilities.window
    if not (
        choices and window and window.show_message and window.show_document and window.show_document.support
    ):
        session.tell(types.MessageType.Info, " · ".join([heading, *briefly]))
        return
    items = [types.MessageActionItem(title) for title in choices]
    try:
        question = types.ShowMessageRequestParams(types.MessageType.Info, f"Concept Search: {heading}", items)
        chosen = await session.window_show_message_request_async(question)
        if chosen and chosen.title in choices:
            place = session.converter.symbol(choices[chosen.title]).location
            await session.window_show_document_async(
                types.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
            )
    except JsonRpcException:
        session.tell(types.MessageType.Info, " · ".join([heading, *briefly]))
