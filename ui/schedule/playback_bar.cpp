#include "ui/schedule/playback_bar.h"

#include "ui/widgets/basics.h"

#include <QShortcut>

namespace lrlab::ui {

PlaybackBar::PlaybackBar(Playhead& playhead, const QString& id, int seconds) {
    QPushButton* play =
        makeButton(qPrintable(id + "Play"), "link", {}, tr("Plays the steps, or holds them (Space)"));
    setWidthOfText(play, tr("Pause"), 24);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 4, this);
    row->addWidget(play);
    for (const int by : {-1, 1}) {
        const QString title = by < 0 ? tr("One step back") : tr("One step on");
        QPushButton* single =
            makeButton(qPrintable(id + (by < 0 ? "Back" : "On")), "link", by < 0 ? "−1" : "+1", title);
        single->setAccessibleName(title);
        single->setAutoRepeat(true);
        connect(single, &QPushButton::clicked, &playhead, [&playhead, by] { playhead.nudge(by); });
        row->addWidget(single);
    }
    auto* position =
        new Scrubber(id + "Step", tr("Step"), tr("Drag through the run. The arrow keys take single steps"));
    auto* length = new ChoiceBox;
    length->setObjectName(id + "Length");
    length->setAccessibleName(tr("Length of the play"));
    length->setToolTip(tr("How long the whole run takes to play"));
    for (const int choice : {5, 15, 45, 120}) {
        length->addItem(tr("in %1 s").arg(choice), choice);
    }
    length->setCurrentIndex(length->findData(seconds));
    playhead.setSeconds(seconds);
    row->addWidget(position, 1);
    row->addSpacing(4);
    row->addWidget(length);
    setFocusProxy(position);

    connect(play, &QPushButton::clicked, &playhead,
            [&playhead] { playhead.setPlaying(!playhead.playing()); });
    connect(position, &QSlider::valueChanged, &playhead, &Playhead::holdAt);
    connect(length, &QComboBox::currentIndexChanged, &playhead,
            [&playhead, length] { playhead.setSeconds(length->currentData().toDouble()); });
    new QShortcut(Qt::Key_Space, position, play, &QPushButton::click, Qt::WidgetShortcut);
    const auto follow = [=, &playhead] {
        play->setText(playhead.playing() ? tr("Pause") : tr("Play"));
        const QSignalBlocker notSeeking(position);
        position->setRange(0, static_cast<int>(playhead.lastStep()));
        position->setPageStep(std::max(1, position->maximum() / 10));
        position->setValue(static_cast<int>(playhead.step()));
    };
    connect(&playhead, &Playhead::changed, this, follow);
    follow();
}

} // namespace lrlab::ui
