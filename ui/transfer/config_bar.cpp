#include "ui/transfer/config_bar.h"

#include "ui/base/qt_text.h"
#include "ui/schedule/nearest_rate.h"
#include "ui/widgets/basics.h"

#include <QFileInfo>

namespace lrlab::ui {

ConfigBar::ConfigBar(ConfigWatch& watch)
    : watch_(watch), state_(makeLabel("")), detail_(makeLabel("muted")),
      nearest_(makeButton("useNearest", "link", tr("Use the nearest"),
                          tr("Makes the design what the trainer would really do. That can be undone"))),
      load_(makeButton("loadConfig", "link", tr("Load it"),
                       tr("Makes the design what the file has now. That can be undone"))),
      difference_(
          makeButton("showDifference", "link", tr("Difference…"), tr("Shows the lines that would change"))),
      save_(makeButton("saveConfig", "link", {},
                       tr("Writes the design into the config, and leaves the rest of it as it is"))) {
    setObjectName("configBar");
    state_->setObjectName("configState");
    detail_->setObjectName("configDetail");
    QPushButton* untie =
        makeButton("untieConfig", "link", tr("Untie"), tr("Forgets the config, and leaves the file alone"));
    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 2);
    top->addWidget(state_, 1);
    for (QPushButton* button : {nearest_, load_, save_, difference_, untie}) {
        top->addWidget(button);
    }
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {14, 0, 8, 6}, 0, this);
    rows->addLayout(top);
    rows->addWidget(detail_);
    for (QLabel* label : {state_, detail_}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(nearest_, &QPushButton::clicked, this, &ConfigBar::nearestWanted);
    connect(load_, &QPushButton::clicked, this, &ConfigBar::loadWanted);
    connect(difference_, &QPushButton::clicked, this, &ConfigBar::differenceWanted);
    connect(untie, &QPushButton::clicked, this, &ConfigBar::untieWanted);
    connect(save_, &QPushButton::clicked, this, &ConfigBar::askToSave);
    connect(&watch, &ConfigWatch::changed, this, &ConfigBar::refresh);
    refresh();
}

void ConfigBar::askToSave() {
    const QString seen = detail_->text();
    watch_.catchUp();
    if (showsAll_ && detail_->text() == seen) {
        emit saveWanted();
    } else {
        emit differenceWanted();
    }
}

QString ConfigBar::stateText() const {
    const std::optional<ConfigExport>& exported = watch_.outcome().exported;
    QString name = watch_.path().isEmpty() ? tr("The pasted command") : QFileInfo(watch_.path()).fileName();
    if (watch_.fileHasChanged() && !watch_.outcome().source.bytes.empty()) {
        return tr("Another program has changed %1").arg(name);
    }
    if (!exported) {
        return name;
    }
    const QString trainer = qt(exported->trainer->label);
    return exported->isExact() ? QString("%1 · %2").arg(name, trainer)
                               : tr("Beyond what %1 can do").arg(trainer);
}

QString ConfigBar::detailText() const {
    const ConfigWatch::Outcome& outcome = watch_.outcome();
    if (!outcome.exported) {
        return outcome.problem.empty() ? tr("Reading…") : qt(outcome.problem);
    }
    const Gaps& gaps = outcome.exported->rewrite.gaps;
    if (!gaps.rate.exact) {
        return tr("Its nearest is dashed, and is off by up to %1.")
            .arg(largestErrorText(outcome.exported->approximation()));
    }
    if (!gaps.compromises.empty()) {
        return qt(cat(gaps.compromises.front().problem, ", so ", gaps.compromises.front().instead, "."));
    }
    const Strings& edits = outcome.exported->rewrite.edits;
    return edits.empty() ? tr("It has this design.") : qt(join(edits, "   "));
}

void ConfigBar::refresh() {
    setVisible(watch_.isTied());
    const std::optional<ConfigExport>& exported = watch_.outcome().exported;
    const bool isBeyond = exported && !exported->isExact();
    nearest_->setVisible(isBeyond && !exported->link.steps);
    load_->setVisible(watch_.fileHasChanged() && exported && exported->rewrite.old && !exported->link.steps);
    const bool isPlain = exported && !isBeyond && !watch_.fileHasChanged();
    const QString detail = detailText();
    const QString shown = detail_->fontMetrics().elidedText(detail, Qt::ElideRight, width() - 26);
    showsAll_ = isPlain && shown == detail;
    save_->setText((watch_.path().isEmpty() ? tr("Copy command") : tr("Save into config")) +
                   (showsAll_ ? "" : "…"));
    save_->setEnabled(!exported || !exported->rewrite.edits.empty());
    difference_->setVisible(showsAll_);
    detail_->setText(shown);
    detail_->setToolTip(toolTipText(detail));
    layout()->activate();
    state_->setText(state_->fontMetrics().elidedText(stateText(), Qt::ElideMiddle, state_->width()));
    state_->setToolTip(toolTipText(watch_.path()));
    const char* role = isPlain || !watch_.outcome().design ? "" : "warning";
    if (state_->property("role") != role) {
        setStyleProperty(state_, "role", role);
    }
}

void ConfigBar::resizeEvent(QResizeEvent*) { refresh(); }

} // namespace lrlab::ui
