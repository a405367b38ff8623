#include "tests/support/nuisance.h"
#include "tests/support/scrape.h"

TestSuite(throng, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

Test(throng, a_stalled_subscriber_and_garbage_leave_the_others_served_and_the_backlog_flat)
{
    daemon_serve_limited("'stream_backlog_bytes': 1048576");
    static Wire *wires[THRONG];
    nuisance_throng(wires);
    nuisance_stall(40);
    Random random = {1};
    for (int seq = 1; seq <= 12; seq++) {
        for (int i = 0; i < THRONG; i++)
            wire_send(wires[i], "[0, 1, 'walk', [{" YARD ", 'rows': [[%d, %d, 0, 50, 1, 0, 0]]}]]",
                      i + 1, seq);
        for (int i = 0; i < 10; i++)
            nuisance_garbage(served.rpc, &random);
        for (int i = 0; i < THRONG; i++)
            cr_assert_eq(json_number(wire_receive(wires[i]), "3.rows.0.1"), seq);
        yard_step(wires[0]);
    }
    cr_assert_eq(scrape_value("rows_total{world=\"yard\",verdict=\"accepted\"}"), 12 * THRONG);
    cr_assert_gt(scrape_value("connections_dropped_total"), 60);
    cr_assert(daemon_logged("further faults of connections"));
    cr_assert_gt(scrape_value("stream_skips_total"), 0);
    /* Without the limit, about 20 MB would be owed. */
    double backlog = scrape_value("output_backlog_bytes");
    cr_assert(backlog > 0 && backlog < 1.5e6, "%.0f bytes", backlog);
}
