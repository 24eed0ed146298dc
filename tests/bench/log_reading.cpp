// Reading large logs, beside TensorBoard's own readers, and following one in the real window. Run it with
// QT_QPA_PLATFORM=offscreen.
#include "core/analysis/smoothing.h"
#include "core/logs/log_search.h"
#include "core/logs/read_log.h"
#include "tests/bench/window_timing.h"
#include "tests/support/event_records.h"

#include <QProcess>
#include <QRandomGenerator>

#include <iostream>

namespace {

using namespace lrlab;
using namespace lrlab::test;

constexpr int turns = 5;

/// A rate, a loss and two more series at every step.
void writeSteps(const QString& folder, Step first, Step end, Step length) {
    QRandomGenerator random(1);
    std::string bytes;
    for (Step step = first; step < end; ++step) {
        const auto time = static_cast<double>(step);
        bytes += scalarRecord("train/lr", step, 1e-3 * (1 - time / static_cast<double>(length)), time);
        for (const char* tag : {"train/loss", "train/grad_norm", "train/tokens_per_second"}) {
            bytes += scalarRecord(tag, step, 2 + 30 / std::sqrt(time + 100) + random.bounded(0.1), time);
        }
        if (bytes.size() > 1'000'000 || step + 1 == end) {
            appendTo(folder.toStdString() + "/events.out.tfevents.1", std::exchange(bytes, {}));
        }
    }
}

double medianOf(int count, const std::function<double()>& measure) {
    Numbers all(static_cast<std::size_t>(count));
    std::ranges::generate(all, measure);
    return median(all);
}

double peerSeconds(const QString& reader, const QString& folder) {
    QProcess peer;
    peer.start(".deps/targets/bin/python", {"-B", "tests/bench/tensorboard_peer.py", reader, folder});
    if (!peer.waitForFinished(-1) || peer.exitCode() != 0) {
        throw std::runtime_error(peer.readAllStandardError().toStdString());
    }
    return peer.readAllStandardOutput().trimmed().toDouble();
}

void row(const std::string& what, const std::string& figure) {
    std::cout << cat("| ", what, " | ", figure, " |\n") << std::flush;
}

std::string inSeconds(double seconds) { return brief(seconds, 2) + " s"; }

void compareReaders(const QString& folder, const std::string& size, bool withPython) {
    row(size + ": lrlab's reader", inSeconds(medianOf(turns, [&] {
            const Stopwatch watch;
            readLog({{folder.toStdString()}});
            return watch.milliseconds() / 1000;
        })));
    row(size + ": Rust, keeping all",
        inSeconds(medianOf(turns, [&] { return peerSeconds("rust", folder); })));
    row(size + ": Rust, keeping 1,000 a series",
        inSeconds(medianOf(turns, [&] { return peerSeconds("rust-sampled", folder); })));
    if (withPython) {
        row(size + ": Python", inSeconds(peerSeconds("python", folder)));
    }
}

void openInWindow(const QString& folder, const std::string& size, Step steps) {
    const Scratch scratch;
    WindowDriver app(
        scratch.project(cat(R"("steps": )", 2 * steps, R"(, "lr": {"kind": "linear", "peak": 1e-3})")));
    double longest = 0;
    const auto await = [&](Step wanted) {
        const Stopwatch watch;
        while (app.lab().runs().empty() || app.newestRun().steps() < wanted ||
               !app.text("logState").contains(grouped(wanted).c_str())) {
            const Stopwatch turn;
            paintFrame();
            longest = std::max(longest, turn.milliseconds());
            QThread::usleep(500);
        }
        return watch.milliseconds() / 1000;
    };
    const Stopwatch watch;
    app.drop("trainPlot", folder);
    await(steps);
    row(size + ": from the drop to the whole plot", inSeconds(watch.milliseconds() / 1000));
    Numbers delays;
    for (Step added = 1; added <= turns; ++added) {
        writeSteps(folder, steps + added - 1, steps + added, 2 * steps);
        delays.push_back(await(steps + added));
    }
    row(size + ": the longest wait for a new step", inSeconds(std::ranges::max(delays)));
    row(size + ": the window's longest pause", fixed(longest, 0) + " ms");
    row(size + ": the window's peak memory",
        fixed(megabytesOf(QCoreApplication::applicationPid(), "VmHWM:"), 0) + " MB");
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication app(argc, argv);
    const Scratch scratch;
    std::cout << "| Events | Figure |\n|---|---|\n";
    const std::array<std::pair<Step, const char*>, 2> sizes{
        {{250'000, "a million"}, {2'500'000, "ten million"}}};
    // The window first, since the peak is the whole process's.
    for (const auto& [steps, size] : sizes) {
        writeSteps(scratch.filePath(size), 0, steps, 2 * steps);
        openInWindow(scratch.filePath(size), size, steps);
    }
    for (const auto& [steps, size] : sizes) {
        compareReaders(scratch.filePath(size), size, steps == sizes.front().first);
    }
    for (int run = 0; run < 200; ++run) {
        writeSteps(scratch.filePath(QString("many/%1").arg(run)), 0, 1000, 1000);
    }
    row("listing 200 runs", fixed(medianOf(turns,
                                           [&] {
                                               const Stopwatch watch;
                                               findRuns(scratch.filePath("many").toStdString());
                                               return watch.milliseconds();
                                           }),
                                  0) +
                                " ms");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
