#include "ui/logs/log_bar.h"

#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/widgets/basics.h"

#include <QProgressBar>

namespace lrlab::ui {
namespace {

QString progressText(const LoggedRun& log, Step total) {
    const Step stride = log.placing().stride;
    const Step taken = log.result()->steps();
    const std::string place = cat(log.roles().countsEpochs ? "epoch " : "step ", grouped(taken / stride),
                                  total >= taken && total > 0 ? " of " + grouped(total / stride) : "");
    if (!log.failure().empty()) {
        return QObject::tr("%1, as it was last read").arg(qt(place));
    }
    if (!log.isFollowed()) {
        return (log.isPartial() ? QObject::tr("read as far as %1") : QObject::tr("%1 · not followed"))
            .arg(qt(place));
    }
    if (!log.isInProgress()) {
        constexpr double day = 86'400;
        const double age = std::min(log.secondsSinceWritten(), 1e12);
        return QObject::tr("%1 · last written %2 ago")
            .arg(qt(place), qt(age > 2 * day ? counted(std::llround(age / day), "day")
                                             : timeSpan(std::max(1.0, std::round(age)))));
    }
    if (const std::optional<double> left = log.secondsLeft(total)) {
        return QObject::tr("%1 · %2 left").arg(qt(place), qt(timeSpan(std::ceil(*left))));
    }
    const std::optional<double> pace = log.content().clock().secondsPerStep();
    return pace ? QObject::tr("%1 · %2 s each").arg(qt(place), qt(brief(*pace, 2)))
                : QObject::tr("%1 · in progress").arg(qt(place));
}

QString whereabouts(const LoggedRun& log) {
    const LogAddress& address = log.settings.address;
    return qt(cat(address.engine, address.engine.empty() ? "" : ": ", address.path));
}

} // namespace

LogBar::LogBar(LogFollower& follower, LogWatch& watch)
    : follower_(follower), watch_(watch), state_(makeLabel("")), progress_(new QProgressBar),
      series_(makeButton(
          "logSeries", "link", {},
          tr("Chooses which of the log's series are the rate and the losses, and which get a lane"))),
      follow_(makeButton("followLog", "link", {}, tr("Whether the log is read for what is new"))),
      verdict_(makeLabel("muted")), lock_(new QCheckBox(tr("Lock the past"))),
      adopt_(makeButton("useLogSchedule", "link", tr("Use its schedule"),
                        tr("Makes the logged rate the design. That can be undone"))) {
    setObjectName("logBar");
    state_->setObjectName("logState");
    state_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setObjectName("logProgress");
    progress_->setAccessibleName(tr("Progress of reading the log"));
    progress_->setTextVisible(false);
    progress_->setFixedWidth(120);
    verdict_->setObjectName("logVerdict");
    verdict_->setWordWrap(true);
    verdict_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 6);
    top->addWidget(state_, 1);
    top->addWidget(progress_);
    top->addWidget(series_);
    top->addWidget(follow_);
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {14, 0, 8, 4}, 0, this);
    rows->addLayout(top);
    QBoxLayout* middle = makeBox(QBoxLayout::LeftToRight, {}, 6);
    middle->addWidget(verdict_, 1);
    middle->addWidget(adopt_);
    rows->addLayout(middle);
    rows->addWidget(offers_ = makeOffers());

    connect(adopt_, &QPushButton::clicked, this, &LogBar::scheduleWanted);
    connect(series_, &QPushButton::clicked, this, &LogBar::seriesWanted);
    connect(follow_, &QPushButton::clicked, this, [this] {
        if (follower_.opening()) {
            follower_.stopOpening();
        } else {
            LoggedRun& log = *watch_.entry()->log;
            follower_.setFollowed(log, !log.isFollowed());
        }
    });
    connect(&watch, &LogWatch::changed, this, &LogBar::refresh);
    connect(&follower, &LogFollower::progressed, this, &LogBar::refresh);
    refresh();
}

QWidget* LogBar::makeOffers() {
    auto* offers = new QWidget;
    offers->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 2, offers);
    lock_->setObjectName("lockPast");
    lock_->setToolTip(tr("Edits then change only the steps that this run has yet to take"));
    connect(lock_, &QCheckBox::clicked, &watch_, &LogWatch::setLocksPast);
    row->addWidget(lock_);
    using enum CourseChange;
    for (const auto& [change, name, text, help] :
         {std::tuple(CoolDown, "coolDown", tr("Cool down from here"),
                     tr("The rate falls to 0, and the run ends there")),
          {Extend, "extendRun", tr("Extend the run"), tr("Makes it half as long again")},
          {Lower, "lowerRate", tr("Lower the rate from here"),
           tr("Halves the rate for the rest of the run")}}) {
        changes_ << makeButton(name, "link", text, help);
        connect(changes_.last(), &QPushButton::clicked, this,
                [this, wanted = change] { emit changeWanted(wanted); });
        row->addWidget(changes_.last());
    }
    row->addStretch(1);
    return offers;
}

void LogBar::refreshState() {
    const RunEntry& entry = *watch_.entry();
    const LoggedRun& log = *entry.log;
    const std::optional<double> reading = log.reading();
    const QString progress = " · " + (reading ? tr("reading…") : progressText(log, watch_.course().length));
    const QString title = QString("#%1 %2").arg(QString::number(entry.number), runTitle(entry));
    const QFontMetrics metrics = state_->fontMetrics();
    const int room =
        std::max(16 * metrics.averageCharWidth(), state_->width() - metrics.horizontalAdvance(progress));
    state_->setText(metrics.elidedText(title, Qt::ElideMiddle, room) + progress);
    state_->setToolTip(toolTipText(whereabouts(log) + '\n' + title + progress));
    progress_->setVisible(reading.has_value());
    progress_->setRange(0, reading > 0 ? 1000 : 0);
    progress_->setValue(qRound(1000 * reading.value_or(0)));
    follow_->setText(reading ? tr("Stop") : (log.isFollowed() ? tr("Stop following") : tr("Follow")));
    follow_->setVisible(!log.settings.address.path.empty());
    const std::size_t notices = log.content().notices().size();
    series_->setText(notices > 0 ? tr("Series and %1…").arg(qt(counted(static_cast<Step>(notices), "notice")))
                                 : tr("Series…"));
}

void LogBar::setQuiet(bool quiet) {
    isQuiet_ = quiet;
    refresh();
}

void LogBar::refresh() {
    const LogAddress* opening = follower_.opening();
    const RunEntry* entry = opening ? nullptr : watch_.entry();
    setVisible(opening || (entry && (!isQuiet_ || entry->log->isInProgress() || entry->log->reading() ||
                                     !entry->log->failure().empty())));
    for (QWidget* part : std::initializer_list<QWidget*>{series_, verdict_, adopt_, offers_}) {
        part->setVisible(entry != nullptr);
    }
    if (opening) {
        state_->setText(tr("Opening %1…").arg(qt(opening->run.empty() ? opening->path : opening->run)));
        progress_->setRange(0, 0);
        progress_->show();
        follow_->setText(tr("Stop"));
        follow_->show();
    }
    if (!entry) {
        return;
    }
    refreshState();
    refreshVerdict();
    refreshOffers();
}

void LogBar::refreshVerdict() {
    const LoggedRun& log = *watch_.entry()->log;
    const LogCourse& course = watch_.course();
    const bool differs = course.audit && course.audit->fault != RateFault::None;
    const bool isOfStarter = differs && !course.isOnCourse && watch_.hasStarter();
    QString text = isOfStarter    ? tr("The design is only an example. Open this run's config to check it.")
                   : course.audit ? qt(course.reason)
                                  : tr("Its rate cannot be checked: %1. See Series.").arg(qt(course.reason));
    if (!log.failure().empty()) {
        const QString place = whereabouts(log);
        text.prepend(
            sentence(place.isEmpty() ? qt(log.failure()) : tr("%1 (%2)").arg(qt(log.failure()), place)) +
            ". ");
    }
    verdict_->setText(text);
    const char* role = (differs && !isOfStarter) || !log.failure().empty() ? "warning" : "muted";
    if (verdict_->property("role") != role) {
        setStyleProperty(verdict_, "role", role);
    }
    adopt_->setVisible(!log.roles().of(Meaning::Rate).empty() && !(course.isOnCourse && course.audit));
}

void LogBar::refreshOffers() {
    const LoggedRun& log = *watch_.entry()->log;
    const LogCourse& course = watch_.course();
    lock_->setChecked(log.settings.locksPast == true && !course.isOver);
    lock_->setVisible(!course.isOver && course.settled > 0);
    // Only what the run and the design have in common can be locked.
    lock_->setText(course.isOnCourse ? tr("Lock the past")
                                     : tr("Lock to %1").arg(qt(grouped(course.settled))));
    const std::array isOfUse{!course.isSpent, true, !(course.isOnCourse && course.isOver)};
    for (std::size_t i = 0; QPushButton * change : changes_) {
        change->setVisible(isOfUse.at(i++) && course.isOpenToChange);
        change->setEnabled(!log.isPartial());
    }
}

} // namespace lrlab::ui
