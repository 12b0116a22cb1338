; The per-user Windows installer. windows.py defines VERSION, BUNDLE, ICON, WINDOW, OUT and STUB.

Target ${STUB}-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "rocdesk"
BrandingText "rocdesk ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\rocdesk"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "rocdesk"
VIAddVersionKey FileDescription "rocdesk installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\${WINDOW}.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\rocdesk"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be deleted, and its libraries must not be taken from under it.
!macro DeleteWhenClosed FILE
  ${Do}
    Delete "${FILE}"
    ${IfNot} ${FileExists} "${FILE}"
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close rocdesk, then choose Retry." \
      /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only what the installer wrote: the folder may hold a user's projects too.
!macro RemoveProgram
  !insertmacro DeleteWhenClosed "${PROGRAM}"
  !insertmacro DeleteWhenClosed "$INSTDIR\rocdesk.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ${If} ${FileExists} "${PROGRAM}"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS" ; the shortcut's working folder
  CreateShortcut "$SMPROGRAMS\rocdesk.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.rocdesk" "" "rocdesk.project"
  WriteRegStr HKCU "${CLASSES}\rocdesk.project" "" "rocdesk project"
  WriteRegStr HKCU "${CLASSES}\rocdesk.project\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\rocdesk.project\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${LISTING}" DisplayName "rocdesk"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\rocdesk.lnk"
  DeleteRegKey HKCU "${CLASSES}\.rocdesk"
  DeleteRegKey HKCU "${CLASSES}\rocdesk.project"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro AnnounceFileTypes
SectionEnd
