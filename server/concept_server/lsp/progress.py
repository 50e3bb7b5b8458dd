"""Shows indexing as work-done progress, to clients that support it."""

import asyncio
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from concept_server.service import Report

_TITLE = "Concept Search"
_STAGES = {"files": "Reading files", "vectors": "Building vectors"}
# Reading the files counts as the first tenth, so that the percentage only ever rises.
_PERCENT_RANGES = {"files": (0, 10), "vectors": (10, 100)}


class ProgressDisplay:
    def __init__(self, server: LanguageServer) -> None:
        self._progress = server.work_done_progress
        self._updates: asyncio.Queue[Report] = asyncio.Queue()
        self._task = asyncio.create_task(self._run())

    def show(self, report: Report) -> None:
        self._updates.put_nowait(report)

    async def _run(self) -> None:
        while True:
            if (report := await self._updates.get()).state not in _STAGES:
                continue
            token = uuid4().hex
            try:
                await self._progress.create_async(token)
            except JsonRpcException:
                continue
            self._progress.begin(token, types.WorkDoneProgressBegin(_TITLE, percentage=0))
            percentage = 0
            while report.state in _STAGES:
                low, high = _PERCENT_RANGES[report.state]
                percentage = max(percentage, low + (high - low) * report.done // max(report.total, 1))
                stage = _STAGES[report.state] + " of libraries" * report.libraries
                message = f"{stage}: {report.done:,} of {report.total:,}"
                self._progress.report(
                    token, types.WorkDoneProgressReport(message=message, percentage=percentage)
                )
                report = await self._updates.get()
            self._progress.end(token, types.WorkDoneProgressEnd())
