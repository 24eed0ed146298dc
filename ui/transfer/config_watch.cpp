#include "ui/transfer/config_watch.h"

#include "core/base/cause.h"
#include "ui/base/qt_text.h"

#include <QFileInfo>

namespace lrlab::ui {

using namespace std::chrono_literals;

ConfigWatch::ConfigWatch(Document& document) : document_(document) {
    tick_.setInterval(5ms);
    connect(&tick_, &QTimer::timeout, this, &ConfigWatch::takeOutcome);
    // Asking works on network drives too, and when an editor puts a new file in the old one's place.
    connect(&poll_, &QTimer::timeout, this, &ConfigWatch::lookAtFile);
    poll_.start(1s);
    connect(&document, &Document::changed, this, &ConfigWatch::followDocument);
    connect(&document, &Document::aboutToReset, this, [this] {
        pasted_.clear();
        watched_ = "/";
    });
}

QString ConfigWatch::path() const {
    const Project& project = document_.project();
    return isTied() && !project.config->path.empty()
               ? qt((project.folder / project.config->path).lexically_normal().string())
               : QString();
}

ConfigSource ConfigWatch::source() const {
    return path().isEmpty() ? ConfigSource{{}, pasted_} : readConfigSource(path().toStdString());
}

void ConfigWatch::catchUp() {
    while (work_.valid()) {
        work_.wait();
        takeOutcome();
    }
}

void ConfigWatch::setPasted(std::string text) {
    pasted_ = std::move(text);
    acceptFile();
}

void ConfigWatch::acceptFile() {
    known_.reset();
    isOutdated_ = work_.valid();
    work();
}

void ConfigWatch::followDocument() {
    if (std::exchange(watched_, path()) != path() || (!isTied() && outcome_.design)) {
        outcome_ = {};
        acceptFile();
        emit changed();
    } else if (isTied()) {
        work();
    }
}

void ConfigWatch::lookAtFile() {
    const QFileInfo file(path());
    if (const std::pair now(file.size(), file.lastModified());
        isTied() && std::exchange(stamp_, now) != now) {
        work();
    }
}

void ConfigWatch::work() {
    isDue_ = work_.valid();
    if (isDue_ || !isTied()) {
        return;
    }
    work_ = std::async(std::launch::async,
                       [design = document_.sharedPlan(), file = path().toStdString(), pasted = pasted_] {
                           Outcome outcome{design, {{}, pasted}};
                           try {
                               outcome.source = file.empty() ? outcome.source : readConfigSource(file);
                               outcome.exported = exportInto(*design, outcome.source, {}, {.asksAll = true});
                           } catch (const std::exception& error) {
                               outcome.problem = causeOf(error);
                           }
                           return outcome;
                       });
    tick_.start();
}

void ConfigWatch::takeOutcome() {
    if (work_.wait_for(0ms) != std::future_status::ready) {
        return;
    }
    tick_.stop();
    Outcome outcome = work_.get();
    if (!std::exchange(isOutdated_, false) && isTied()) {
        outcome_ = std::move(outcome);
        // A file that has the design's values leaves nothing to be lost.
        if (!outcome_.source.bytes.empty() &&
            (!known_ || (outcome_.exported && outcome_.exported->rewrite.edits.empty()))) {
            known_ = outcome_.source.bytes;
        }
    }
    if (isDue_) {
        work();
    }
    emit changed();
}

} // namespace lrlab::ui
