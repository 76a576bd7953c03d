"""Tools from functions and Pydantic models. Pydantic is imported late, since that is slow."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from ._errors import UsageError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Tool: TypeAlias = Callable[..., Any] | Mapping[str, Any]
"""A function, a Pydantic model, or a definition in the shape of OpenAI, Anthropic or MCP."""


def tool_schema(tool: Tool) -> dict[str, Any]:
    """Returns a tool as OpenAI's chat completions list it, and a definition as it is.

    Annotations give the arguments' types, and the docstring describes the tool and them.
    """
    if isinstance(tool, Mapping):
        return dict(tool)
    import docstring_parser
    import pydantic

    name = getattr(tool, "__name__", "")
    if not callable(tool) or not name.isidentifier():
        raise UsageError(f"{tool!r} is no tool; give a named function, a Pydantic model or a definition")
    try:
        parameters = _adapter(tool).json_schema()
    except (pydantic.PydanticUserError, NameError) as error:
        raise UsageError(f"the arguments of {name} have no JSON Schema: {error}") from error
    if reference := parameters.pop("$ref", None):  # a model that refers to itself
        parameters |= parameters["$defs"][reference.rpartition("/")[2]]
    if parameters.get("type") != "object":
        raise UsageError(f"{name} must take all its arguments by name")
    parameters.pop("description", None)
    parameters.pop("title", None)
    # inspect.getdoc would give a model without a docstring that of BaseModel.
    docstring = docstring_parser.parse(inspect.cleandoc(tool.__doc__ or ""))
    for documented in docstring.params:
        argument = parameters.get("properties", {}).get(documented.arg_name)
        if argument is not None and documented.description:
            argument.setdefault("description", documented.description)
    description = "\n".join(filter(None, [docstring.short_description, docstring.long_description]))
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def invoke(tool: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:  # noqa: ANN401
    return _adapter(tool).validate_python(dict(arguments))


@functools.lru_cache(maxsize=1024)
def _adapter(tool: Callable[..., Any]) -> "TypeAdapter[Any]":
    import pydantic

    return pydantic.TypeAdapter(cast(Any, tool))  # it takes functions too
