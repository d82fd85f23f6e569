#pragma once

#include <QMenu>

#include "ui/export/exporter.h"

namespace matlens {

class MainWindow;

/// Open, save and export, with their dialogs.
class FileMenu : public QMenu {
  Q_OBJECT

 public:
  /// It fills `exports`, which the results panel shows too.
  FileMenu(MainWindow& window, QMenu& exports);

  /// Offers to save the changes to an open file. Returns false if the user would rather go back.
  bool mayDiscard();

 private:
  using Writer = std::function<Result<void>(const QString&, const Exporter::Tick&)>;

  void addExports(QMenu& menu);
  QAction* addExport(QMenu& menu, const QString& title, const QString& name, Writer write = {});
  void listRecent(QMenu& menu);
  void open(const QString& path);
  bool save(bool askForName);
  QString askWhereToSave(const QString& title, const QString& name);

  MainWindow& window_;
  QString folder_;  ///< Of the last file.
};

}  // namespace matlens
