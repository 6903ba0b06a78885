"""A Streamlit session without a browser: the same socket, messages and uploads."""

import time
from dataclasses import dataclass, field

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from benchmarks.harness import Server

_TIMEOUT = 120


@dataclass
class Rerun:
    seconds: float = 0
    text: str = ""
    alerts: list[str] = field(default_factory=list)
    widgets: dict[str, str] = field(default_factory=dict)  # label → id


class Client:
    def __init__(self, server: Server, page: str, query: str = "") -> None:
        self.url, self.page, self.session = server.url, page, ""
        address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = connect(address, max_size=None, proxy=None, ping_interval=None)
        self.last = self.rerun(query=query)

    def rerun(self, *changed: WidgetState, query: str = "") -> Rerun:
        request, result = BackMsg(), Rerun()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, query
        request.rerun_script.widget_states.widgets.extend(changed)
        began = time.perf_counter()
        self.socket.send(request.SerializeToString())
        while (message := self._receive()).WhichOneof("type") != "script_finished":
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            self._note(message, result)
        result.seconds, self.last = time.perf_counter() - began, result
        return result

    def type(self, label: str, text: object) -> Rerun:
        return self.rerun(WidgetState(id=self._widget(label), string_value=str(text)))

    def upload(self, raw: bytes) -> Rerun:
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append("data.csv")
        self.socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        with requests.Session() as http:
            http.trust_env = False
            http.get(f"{self.url}/_stcore/health")
            token = {"X-Xsrftoken": str(http.cookies.get("_streamlit_xsrf"))}
            files = {"file": ("data.csv", raw)}
            http.put(self.url + urls.upload_url, files=files, headers=token).raise_for_status()
        state = WidgetState(id=self._widget("Or upload"))
        infos = state.file_uploader_state_value.uploaded_file_info
        infos.add(name="data.csv", size=len(raw), file_id=urls.file_id, file_urls=urls)
        return self.rerun(state)

    def _widget(self, label: str) -> str:
        return next(key for name, key in self.last.widgets.items() if name.startswith(label))

    def _receive(self) -> ForwardMsg:
        message = ForwardMsg()
        message.ParseFromString(self.socket.recv(_TIMEOUT, decode=False))
        return message

    @staticmethod
    def _note(message: ForwardMsg, result: Rerun) -> None:
        element = message.delta.new_element
        match kind := element.WhichOneof("type"):
            case "exception":
                raise RuntimeError(element.exception.message)
            case "html":
                result.text += element.html.body
            case "alert":
                result.alerts.append(element.alert.body)
            case "text_input" | "file_uploader" | "selectbox":
                result.widgets[getattr(element, kind).label] = getattr(element, kind).id
