#Requires -Version 5.1
<#
.SYNOPSIS
Has Task Scheduler start Pawl's plan, run and report every day.

.DESCRIPTION
This finds pawl.exe and runs "pawl schedule install". It needs no elevation, except with -RunAs, and is safe to repeat.
Run it from a shell in which git, your agents and your tests work: the jobs get that shell's PATH.

.PARAMETER PawlHome
Pawl's home. Without it, Pawl picks one as it does for any command.

.PARAMETER Pawl
The program. Without it: pawl.exe in the folder above this script, else pawl on PATH.

.PARAMETER Serve
Also keep "pawl serve" running from logon.

.PARAMETER RunAs
Run the jobs as this account, such as the one that setup-restricted-account.ps1 makes. Pawl asks for its password.

.PARAMETER Remove
Unregister the jobs. All data is kept.

.EXAMPLE
powershell -ExecutionPolicy Bypass -File .\scripts\install-scheduler.ps1 -PawlHome C:\pawl
#>
[CmdletBinding(SupportsShouldProcess = $true, DefaultParameterSetName = 'Install')]
param(
    [string] $PawlHome,
    [string] $Pawl,
    [Parameter(ParameterSetName = 'Install')] [switch] $Serve,
    [Parameter(ParameterSetName = 'Install')] [string] $RunAs,
    [Parameter(ParameterSetName = 'Remove')] [switch] $Remove
)

Set-StrictMode -Version 2.0
$ErrorActionPreference = 'Stop'

if (-not $Pawl) {
    $Pawl = Join-Path (Split-Path -Parent $PSScriptRoot) 'pawl.exe'
    if (-not (Test-Path -LiteralPath $Pawl -PathType Leaf)) {
        if (-not (Get-Command pawl -CommandType Application -ErrorAction SilentlyContinue)) {
            throw 'pawl is not on PATH. Add its folder, or name the program with -Pawl.'
        }
        $Pawl = 'pawl'
    }
}

$words = @('schedule', $(if ($Remove) { 'remove' } else { 'install' }))
# Windows PowerShell garbles an argument that has a space and ends in a backslash, as Tab leaves a folder.
if ($PawlHome) { $words += '--home', ($PawlHome -replace '\\$', '\.') }
if ($Serve) { $words += '--serve' }
if ($RunAs) { $words += '--run-as', $RunAs }

if ($PSCmdlet.ShouldProcess('Task Scheduler', "pawl $words")) {
    & $Pawl @words
    exit $LASTEXITCODE
}
