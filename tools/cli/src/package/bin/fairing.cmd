@echo off
rem Fairing's tools on Windows. See the script beside this one.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
set pace=
for %%c in (load verify trial) do if "%~1"=="%%c" set pace="@%~dp0load.options"
"%java%" "@%~dp0common.options" %pace% %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.fairing.cli.Main %*
exit /b %ERRORLEVEL%
