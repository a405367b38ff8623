using System;

namespace Footing;

/// <summary>Why a call failed. Programs go by its <see cref="Code"/>.</summary>
public sealed class FootingException : Exception
{
    internal FootingException(string code, string message, bool mayHaveRun = false, Exception? cause = null)
        : base(message, cause) => (Code, MayHaveRun) = (code, mayHaveRun);

    /// <summary>One of <see cref="ErrorCode"/>, or another from a later daemon.</summary>
    public string Code { get; }

    /// <summary>False if the call certainly changed nothing, so that it is safe to make again.</summary>
    public bool MayHaveRun { get; }

    /// <summary>Where a world that has moved is now.</summary>
    internal string? Address { get; private set; }

    internal static FootingException From(Refusal refusal) =>
        new(refusal.Code, refusal.Message, refusal.Code is ErrorCode.UnknownOutcome or ErrorCode.System) { Address = refusal.Address };
}

/// <summary>The daemon's codes, and then the client's own.</summary>
public static class ErrorCode
{
    public const string Invalid = "invalid";
    public const string NotFound = "not_found";
    public const string Exists = "exists";
    public const string Blocked = "blocked";
    public const string Limit = "limit";
    public const string UnknownMethod = "unknown_method";
    public const string BadMessage = "bad_message";
    public const string Unauthorized = "unauthorized";
    public const string System = "system";
    public const string Moved = "moved";
    public const string Unavailable = "unavailable";
    public const string UnknownOutcome = "unknown_outcome";

    /// <summary>No answer came in time.</summary>
    public const string Timeout = "timeout";
    /// <summary>There is no connection, or it ended before the answer.</summary>
    public const string Disconnected = "disconnected";
    /// <summary>The other end doesn't speak this version of the protocol.</summary>
    public const string Protocol = "protocol";
}
