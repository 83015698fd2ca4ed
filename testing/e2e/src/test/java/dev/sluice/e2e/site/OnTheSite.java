package dev.sluice.e2e.site;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;

/** The test class's constructor takes the {@link Site}. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Site.Shared.class)
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
public @interface OnTheSite {}
