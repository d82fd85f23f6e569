#include "ui/widgets/tabs.h"

#include <QTabBar>
#include <QTimer>

namespace matlens {

Tabs::Tabs() {
  setObjectName("tabs");
  tabBar()->setAccessibleName(tr("Views"));
  connect(this, &QTabWidget::currentChanged, this, [this] { current(); });
}

void Tabs::add(const QString& name, const QString& title, const QString& purpose,
               std::function<TabView*()> make) {
  entries_.push_back({name, std::move(make)});
  auto* page = new QWidget;
  makeLayout<QVBoxLayout>(page, {}, 0);
  setTabToolTip(addTab(page, title), purpose);
}

Result<int> Tabs::find(const QString& name) const {
  QStringList names;
  for (int tab = 0; tab < count(); ++tab) {
    names.append(entries_[tab].name);
    if (QStringList{names.back(), tabText(tab)}.contains(name.trimmed(), Qt::CaseInsensitive))
      return tab;
  }
  return refuse(tr("There is no tab '%1'. Choose %2.").arg(name, names.join(", ")));
}

TabView& Tabs::view(int tab) {
  Entry& entry = entries_[tab];
  if (entry.view == nullptr) {
    entry.view = entry.make();
    entry.view->setObjectName(entry.name);
    widget(tab)->layout()->addWidget(entry.view);
    widget(tab)->setFocusProxy(entry.view);
    entry.view->show();
  }
  return *entry.view;
}

Result<int> Tabs::demonstrate(const QString& nameAndTopic) {
  const QString topic = nameAndTopic.section(':', 1).trimmed().toLower();
  MATLENS_TRY(const int tab, find(nameAndTopic.section(':', 0, 0)));
  view(tab).catchUp();
  if (view(tab).demonstrate(topic)) return tab;
  return refuse(tr("The %1 tab has no topic '%2'.").arg(tabText(tab), topic));
}

void waitFor(TabView& view, const std::function<bool()>& goOn) {
  QTimer wake;
  wake.start(20);  // So that `goOn` is asked even if no event comes.
  while (view.isBusy() && (!goOn || goOn())) {
    QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents |
                                    QEventLoop::WaitForMoreEvents);
  }
}

}  // namespace matlens
