package dev.sluice.pipeline.job;

import dev.sluice.events.Word;

/** Which of a job's failures count against its run. */
public enum Gate implements Word {
    ALL,
    BUILD,
    NONE
}
