"""Whether two short answers say the same thing.

Signs, operators, scale words and bounds change an answer. Spelling, LaTeX, separators, units and
softening words do not. A number is read to an exact fraction, but no arithmetic is done: `2^3` is
neither 2/3 nor 8.

No library does this within our limits. SymPy, and math-verify on top of it, would slow every
start, and they evaluate what they parse, so `9^9^9` needs a timeout, which a step on the event loop
cannot have. Readers of number words know nothing of LaTeX or bounds.

Patterns here are plain strings, which `re` compiles on first use, so that a start does not pay.
"""

from sentinel_env.core.answers.comparing import is_number as is_number
from sentinel_env.core.answers.comparing import may_be_regraded as may_be_regraded
from sentinel_env.core.answers.comparing import normalise as normalise
from sentinel_env.core.answers.comparing import numbers_in as numbers_in
from sentinel_env.core.answers.comparing import same_answer as same_answer
from sentinel_env.core.answers.spelling import respell as respell
from sentinel_env.core.answers.spelling import unhedged as unhedged
from sentinel_env.core.answers.spelling import with_decimal_point as with_decimal_point
