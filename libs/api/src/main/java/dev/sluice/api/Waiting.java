package dev.sluice.api;

import java.util.Locale;
import java.util.Map;

/** Why an attempt waits, for people who do not know Slurm's reason codes. */
public final class Waiting {
    private static final Map<String, String> CODES = Map.ofEntries(
            Map.entry("None", "Slurm has not looked at it yet"),
            Map.entry("Priority", "Jobs with a higher priority are ahead of it"),
            Map.entry("Resources", "It waits for nodes to become free"),
            Map.entry("Dependency", "It waits for another Slurm job"),
            Map.entry("BeginTime", "Its earliest start time has not come"),
            Map.entry("Licenses", "It waits for a licence"),
            Map.entry("Reservation", "Its reservation is not available yet"),
            Map.entry("JobHeldUser", "The account's owner has put it on hold"),
            Map.entry("JobHeldAdmin", "An admin of the cluster has put it on hold"),
            Map.entry("PartitionDown", "Its partition is down"),
            Map.entry("PartitionInactive", "Its partition starts no jobs at present"),
            Map.entry("PartitionNodeLimit", "It asks for a number of nodes that its partition does not allow"),
            Map.entry("PartitionTimeLimit", "It asks for more time than its partition allows"),
            Map.entry("PartitionConfig", "It asks for more than its partition has"),
            Map.entry("BadConstraints", "No nodes meet its constraints"),
            Map.entry("NodeDown", "A node that it needs is down"),
            Map.entry("ReqNodeNotAvail", "Nodes that it needs are down, drained or reserved"),
            Map.entry("InvalidAccount", "Its Slurm account is not valid"),
            Map.entry("InvalidQOS", "Its QOS is not valid"),
            Map.entry("Prolog", "Its nodes are being prepared"),
            Map.entry("Cleaning", "Slurm is cleaning up after its previous start"));

    private Waiting() {}

    /** Such as "It waits for nodes to become free (Resources)". What is no known code, such as Sluice's own words, stays as it is. */
    public static String inWords(RunView.Pending pending) {
        String reason = pending.reason();
        String code = reason.split("[,:]", 2)[0];
        if (CODES.containsKey(code)) {
            return CODES.get(code) + " (" + reason + ")";
        }
        if (code.matches("(QOS|Assoc|Max)\\w+")) {
            return limit(code) + " (" + reason + ")";
        }
        return reason;
    }

    private static String limit(String code) {
        String whose = code.startsWith("Assoc") ? "its Slurm account" : "its QOS";
        if (code.endsWith("NotAllowed")) {
            return "Its partition or account does not allow " + whose;
        }
        if (code.startsWith("QOSMin")) {
            return "It asks for less than " + whose + " requires";
        }
        return code.toLowerCase(Locale.ROOT).matches(".*per(job|node)(limit)?")
                ? "It asks for more than " + whose + " allows one job"
                : "A limit of " + whose + " is reached";
    }
}
