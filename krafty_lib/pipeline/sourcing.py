from krafty_lib.pipeline.fetch import refuse_to_schedule_sample
from krafty_lib.pipeline.request import named_source

__all__ = ["named_source", "refuse_to_schedule_sample"]
