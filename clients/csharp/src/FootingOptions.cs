using System;
using System.Globalization;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Footing;

/// <summary>The daemon is back. With <c>Restarted</c>, it may have lost bodies or their latest positions.</summary>
/// <param name="Hello">What it said.</param>
/// <param name="Restarted">Whether this is another run than the game has heard of.</param>
/// <param name="World">In a cluster, the world that came back from a crash. Otherwise null.</param>
public sealed record Greeting(Hello Hello, bool Restarted, string? World);

/// <summary>A client's settings. Its handlers run on the synchronization context that connected, such as Unity's main thread.</summary>
public sealed record FootingOptions
{
    /// <summary><c>HOST:PORT</c>, <c>[::1]:PORT</c>, <c>unix:PATH</c> or a path with a slash. Commas separate a cluster's nodes.</summary>
    public string Address { get; set; } = FromEnvironment("FOOTING_ADDRESS") ?? "127.0.0.1:7400";
    public string? Token { get; set; } = FromEnvironment("FOOTING_TOKEN");
    /// <summary>How long a call, or an attempt to connect, may take.</summary>
    public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(5);
    /// <summary>After this much silence the daemon is asked for a sign of life. Zero never asks.</summary>
    public TimeSpan Heartbeat { get; set; } = TimeSpan.FromSeconds(2);
    /// <summary>The first wait before connecting again. It doubles up to <see cref="MaxRetry"/>.</summary>
    public TimeSpan Retry { get; set; } = TimeSpan.FromMilliseconds(50);
    public TimeSpan MaxRetry { get; set; } = TimeSpan.FromSeconds(2);
    /// <summary>Whether gathered rows go out by themselves after a millisecond, or wait for <c>Flush</c> or another call.</summary>
    public bool AutoFlush { get; set; } = true;
    /// <summary>The daemon's <c>limits.rows_per_call</c>.</summary>
    public int RowsPerCall { get; set; } = 100_000;
    /// <summary>The daemon's <c>limits.message_bytes</c>.</summary>
    public int MessageBytes { get; set; } = 8 << 20;
    /// <summary>Unsent bytes beyond which calls are refused.</summary>
    public int BacklogBytes { get; set; } = 64 << 20;
    /// <summary>How many unread events a subscription keeps.</summary>
    public int EventBuffer { get; set; } = 10_000;
    /// <summary>Puts the world right once the daemon is back. Subscriptions are restored after it.</summary>
    public Func<Greeting, Task>? OnReconnect { get; set; }
    /// <summary>The connection ended, an attempt to connect failed, or <see cref="OnReconnect"/> threw.</summary>
    public Action<Exception>? OnError { get; set; }

    internal string[] Addresses => Address.Split(',').Select(each => each.Trim()).ToArray();

    internal FootingOptions Checked()
    {
        foreach (string address in Addresses) EndPointOf(address);
        CheckSpan(Timeout, nameof(Timeout));
        CheckSpan(Retry, nameof(Retry));
        CheckSpan(MaxRetry, nameof(MaxRetry));
        if (Heartbeat != TimeSpan.Zero) CheckSpan(Heartbeat, nameof(Heartbeat));
        (int Value, string Name)[] counts =
        [
            (RowsPerCall, nameof(RowsPerCall)), (MessageBytes, nameof(MessageBytes)),
            (BacklogBytes, nameof(BacklogBytes)), (EventBuffer, nameof(EventBuffer)),
        ];
        foreach (var (value, name) in counts)
            if (value < 1) throw new FootingException(ErrorCode.Invalid, $"{name} must be at least 1");
        return this with { };
    }

    internal static TimeSpan CheckSpan(TimeSpan span, string name) => span.TotalMilliseconds is >= 1 and <= int.MaxValue
        ? span
        : throw new FootingException(ErrorCode.Invalid, $"{name} must be from 1 to {int.MaxValue} ms");

    internal static EndPoint EndPointOf(string address)
    {
        bool isUnix = address.StartsWith("unix:", StringComparison.Ordinal);
        string path = isUnix ? address["unix:".Length..] : address;
        if (path.Length > 0 && (isUnix || (path.Contains('/') && !path.Contains("://")))) return new UnixDomainSocketEndPoint(path);
        int colon = address.LastIndexOf(':');
        string host = address[..Math.Max(colon, 0)];
        bool hasPort = ushort.TryParse(address[(colon + 1)..], NumberStyles.None, CultureInfo.InvariantCulture, out ushort port);
        if (host.Length == 0 || !hasPort || port == 0 || (host.Contains(':') && host[0] != '['))
            throw new FootingException(ErrorCode.Invalid, $"address \"{address}\" is not HOST:PORT, [::1]:PORT or unix:PATH");
        return IPAddress.TryParse(host.Trim('[', ']'), out var ip) ? new IPEndPoint(ip, port) : new DnsEndPoint(host, port);
    }

    private static string? FromEnvironment(string name) =>
        Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;
}
