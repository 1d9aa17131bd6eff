"""Field types that forgive how people type, and the checking of input against a model."""

from collections.abc import Callable
from dataclasses import make_dataclass
from functools import cache
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sentinel_env.core.errors import InvalidInputError, explain

P = ParamSpec("P")
T = TypeVar("T")
ModelT = TypeVar("ModelT", bound=BaseModel)

FREE_TEXT_LIMIT = 256
MAX_SEED = 2**63 - 1


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


def _refuse_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def clip_text(text: str, limit: int = FREE_TEXT_LIMIT) -> str:
    """The part of a free text that an episode keeps, with lone surrogates made encodable."""
    return text[:limit].encode(errors="replace").decode()


Lower = BeforeValidator(_lower)
Upper = BeforeValidator(_upper)
NotBool = BeforeValidator(_refuse_bool)

FreeText = Annotated[str, AfterValidator(lambda text: clip_text(text))]
Label = Annotated[str, Field(min_length=1, max_length=128)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED), NotBool]


class Input(BaseModel):
    """Something that a user sends: unknown fields, NaN and infinity are refused."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Frozen(BaseModel):
    """A value that several observations may share."""

    model_config = ConfigDict(frozen=True)


def validate(model: type[ModelT], value: object, place: str = "") -> ModelT:
    """Check input against a model.

    Args:
        model: The pydantic model.
        value: Its fields, or an instance of it.
        place: Starts the error's message, as in "row 3".

    Returns:
        The checked value.

    Raises:
        InvalidInputError: One line that names each wrong field and what it allows.
    """
    try:
        checked: ModelT = model.__pydantic_validator__.validate_python(value)
    except ValidationError as error:
        cause = explain(error, model)
        raise InvalidInputError(f"{place}: {cause}" if place else cause) from None
    return checked


def assemble(model: type[ModelT], fields: dict[str, Any]) -> ModelT:
    """A model that takes over a dict of all its fields, unchecked and uncopied.

    For the hot path, where the rules' own values need no checking: pydantic's `model_construct`
    does the same, more slowly than validating. The contract tests check what comes out.
    """
    made = _new(model)
    _put_fields(made, fields)
    _put_fields_set(made, _field_names(model))
    _put_extra(made, None)
    _put_private(made, None)
    return made


def quick_maker(kind: Callable[P, T]) -> Callable[P, T]:
    """Makes a frozen dataclass, given all its fields, in a third of its own `__init__`'s time.

    That one calls `object.__setattr__` for each field. This fills a twin that is not frozen, which
    then changes its class. It suits a class with no `__post_init__`.
    """

    def freeze(twin: Any) -> None:
        twin.__class__ = kind

    return make_dataclass(
        kind.__name__,
        list(vars(kind)["__dataclass_fields__"]),
        namespace={"__post_init__": freeze},
        slots="__slots__" in vars(kind),
        eq=False,
        repr=False,
    )


@cache
def _field_names(model: type[BaseModel]) -> set[str]:
    """Instances can share it, since assigning to a field adds nothing to a set of them all."""
    return set(model.model_fields)


_new = object.__new__
_put_fields, _put_fields_set, _put_extra, _put_private = (
    vars(BaseModel)[slot].__set__
    for slot in (
        "__dict__",
        "__pydantic_fields_set__",
        "__pydantic_extra__",
        "__pydantic_private__",
    )
)
