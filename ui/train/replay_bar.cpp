#include "ui/train/replay_bar.h"

#include "ui/schedule/playback_bar.h"
#include "ui/widgets/basics.h"

#include <QShortcut>

namespace lrlab::ui {

ReplayBar::ReplayBar(Replay& replay, QWidget* parent) : QWidget(parent) {
    setObjectName("replayBar");
    QLabel* title = makeLabel("muted");
    auto* playback = new PlaybackBar(replay, "replay", 15);
    QPushButton* close = makeButton("replayEnd", "link", tr("Close"), tr("Ends the replay (Esc)"));

    connect(close, &QPushButton::clicked, &replay, &Replay::end);
    new QShortcut(Qt::Key_Escape, this, &replay, &Replay::end, Qt::WidgetWithChildrenShortcut);
    connect(&replay, &Replay::changed, this, [=, this, &replay] {
        const RunEntry* entry = replay.entry();
        const bool appears = entry && isHidden();
        setVisible(entry != nullptr);
        if (appears) {
            playback->setFocus();
        }
        if (entry) {
            title->setText(tr("Replay of #%1").arg(entry->number));
        }
    });

    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {12, 0, 10, 5}, 8, this);
    row->addWidget(title);
    row->addWidget(playback, 1);
    row->addWidget(close);
    hide();
}

} // namespace lrlab::ui
