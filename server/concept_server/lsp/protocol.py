"""Where pygls's handling of messages does not suit a server that runs for days."""

from concurrent.futures import Future
from enum import Enum
from typing import Any

import cattrs
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)


def plain_params() -> cattrs.Converter:
    """Keeps our own messages as JSON. pygls would define a new class for each message."""
    converter = default_converter()
    for message in (JsonRPCRequestMessage, JsonRPCNotification):
        converter.register_structure_hook(message, lambda fields, cls: cls(**{"params": None} | fields))
    # Our answers are JSON already, and walking through one would take a tenth of a query's time.
    converter.register_unstructure_hook(
        JsonRPCResponseMessage, lambda sent: {"jsonrpc": sent.jsonrpc, "id": sent.id, "result": sent.result}
    )
    for kind in vars(types).values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, _member_or_value)
    return converter


def _member_or_value(value: object, kind: type[Enum]) -> object:
    """The protocol grows, so it asks both sides to tolerate enum values that they do not know."""
    return next((member for member in kind if member.value == value), value)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            return data

    def handle_message(self, message: Any) -> None:
        """Answers a malformed or untimely request. pygls would leave the client waiting, or serve it."""
        fields = (
            message
            if isinstance(message, dict)
            else {name: getattr(message, name) for name in ("id", "method") if hasattr(message, name)}
        )
        if "method" in fields and (error := self._untimely(fields["method"])):
            if "id" in fields:
                self.refuse(fields["id"], error)
        elif hasattr(message, "jsonrpc"):
            super().handle_message(message)
        elif not isinstance(message, dict):
            self.refuse(None, JsonRpcInvalidRequest())
        elif "id" in message and "method" in message:
            self.refuse(
                message["id"], JsonRpcInvalidParams() if "jsonrpc" in message else JsonRpcInvalidRequest()
            )

    def _untimely(self, method: object) -> JsonRpcException | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return JsonRpcInvalidRequest("the server has been shut down")
        if self._workspace is None:
            return None if method == types.INITIALIZE else JsonRpcServerNotInitialized()
        return (
            JsonRpcInvalidRequest("the server is initialised already") if method == types.INITIALIZE else None
        )

    def refuse(self, request_id: object, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error.to_response_error()})

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """Awaits the command, so that cancelling the request cancels the command too."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"unknown command: {params.command}")
        return await self.fm.commands[params.command](*params.arguments or [])

    def _check_handler_result(self, future: Future[Any]) -> None:
        """Forgets a finished notification. pygls would keep a record of every keystroke."""
        super()._check_handler_result(future)
        for key in [key for key, kept in self._request_futures.items() if kept is future]:
            del self._request_futures[key]
